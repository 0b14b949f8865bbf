offstage_part(scene
  SOURCES audit.cpp flex.cpp layout.cpp overflow.cpp canvas.cpp flatten.cpp font_book.cpp texture.cpp texture_graph.cpp
          definitions.cpp action.cpp action_binder.cpp simple_actions.cpp flipbook.cpp
          blend.cpp definitions.cpp describe.cpp evaluate.cpp inspect.cpp load.cpp loader.cpp node.cpp painter.cpp
          pass.cpp picture_file.cpp placement.cpp scene.cpp uv.cpp
          bind.cpp placeholders.cpp substitution.cpp
          blame.cpp test_settings.cpp tracer.cpp
  USES base geometry spec data assets animation draw)

offstage_part(render
  SOURCES atlas.cpp batch.cpp blending.cpp bounds.cpp compositor.cpp cost.cpp covers.cpp effects.cpp effects_shader.cpp gaussian.cpp ground.cpp painter.cpp
          paints.cpp pictures.cpp polygon.cpp primitives.cpp programs.cpp renderer.cpp sampling.cpp storage.cpp
          stamper.cpp surface.cpp texture.cpp user_programs.cpp user_source.cpp
  USES base geometry image raster draw gl)
offstage_embed(offstage_render HEADER render/glsl.hpp NAMESPACE offstage::render::glsl
  FILES shaders/patch.vert shaders/patch.frag shaders/user.vert shaders/user.frag)

offstage_part(nodes
  SOURCES brush.cpp catalogue.cpp circle.cpp ellipse.cpp group.cpp mesh.cpp paint.cpp path.cpp points.cpp polyline.cpp rect.cpp
          source.cpp spline.cpp sprite.cpp style.cpp text.cpp text_pictures.cpp text_style.cpp
          emitter_keys.cpp particle_blend.cpp particle_ribbon.cpp particles.cpp
  USES scene)

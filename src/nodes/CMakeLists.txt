offstage_part(nodes
  SOURCES catalogue.cpp circle.cpp ellipse.cpp group.cpp mesh.cpp paint.cpp path.cpp points.cpp polyline.cpp rect.cpp
          source.cpp sprite.cpp style.cpp
  USES scene)

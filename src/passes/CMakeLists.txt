offstage_part(passes SOURCES blur.cpp catalogue.cpp color.cpp motion_blur.cpp shadow.cpp trail.cpp uv.cpp USES scene)

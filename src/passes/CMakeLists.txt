offstage_part(passes SOURCES blur.cpp catalogue.cpp color.cpp shadow.cpp uv.cpp USES scene)

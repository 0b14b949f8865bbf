offstage_part(geometry SOURCES affine.cpp arc.cpp color.cpp lettering.cpp number.cpp path.cpp path_data.cpp ribbon.cpp spline.cpp USES base)

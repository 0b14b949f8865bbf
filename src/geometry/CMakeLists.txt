offstage_part(geometry SOURCES affine.cpp USES base)

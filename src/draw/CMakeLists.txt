offstage_part(draw SOURCES digest.cpp USES base geometry image)

offstage_part(draw SOURCES digest.cpp meter.cpp USES base geometry image)

offstage_part(assets SOURCES library.cpp USES base image)

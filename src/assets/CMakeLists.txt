offstage_part(assets SOURCES fonts.cpp library.cpp USES base image text)

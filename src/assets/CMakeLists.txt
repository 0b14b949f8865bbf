offstage_part(assets SOURCES fonts.cpp library.cpp picture.cpp USES base image text)

find_package(pugixml REQUIRED)

offstage_part(assets SOURCES atlas.cpp atlas_reader.cpp frame_cache.cpp
  emitter.cpp bmfont.cpp bmfont_charset.cpp bmfont_records.cpp fonts.cpp library.cpp picture.cpp picture_tally.cpp
  USES base image text spec
  LINKS pugixml::pugixml)

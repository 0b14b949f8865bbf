offstage_part(assets SOURCES atlas.cpp atlas_reader.cpp frame_cache.cpp
  fonts.cpp emitter.cpp fonts.cpp library.cpp picture.cpp USES base image text spec)

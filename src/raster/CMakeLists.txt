# Only Cairo's header: the library is opened on first use.
find_path(CAIRO_INCLUDE_DIR cairo.h PATH_SUFFIXES cairo REQUIRED)

offstage_part(raster SOURCES coverage.cpp dash.cpp polygons.cpp scan.cpp stroke.cpp track.cpp USES base geometry)
target_include_directories(offstage_raster SYSTEM PRIVATE ${CAIRO_INCLUDE_DIR})

offstage_test(raster SOURCES coverage_test.cpp glyph_cache_test.cpp USES raster)

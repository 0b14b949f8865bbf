offstage_test(raster SOURCES coverage_test.cpp USES raster)

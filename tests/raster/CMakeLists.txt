offstage_test(raster SOURCES coverage_test.cpp letters_test.cpp USES raster)

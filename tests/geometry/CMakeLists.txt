offstage_test(geometry SOURCES geometry_test.cpp USES geometry)

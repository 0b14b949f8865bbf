offstage_test(geometry SOURCES geometry_test.cpp spline_test.cpp USES geometry)

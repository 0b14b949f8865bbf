offstage_test(base SOURCES base_test.cpp math_test.cpp USES base)

offstage_test(diff SOURCES diff_test.cpp USES image LINKS test_program)

offstage_test(layout SOURCES layout_test.cpp LINKS test_studio)

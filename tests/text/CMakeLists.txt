offstage_test(text SOURCES text_test.cpp LINKS test_studio test_program ON_EACH_BACKEND)

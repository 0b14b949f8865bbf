offstage_test(text SOURCES bitmap_font_test.cpp text_test.cpp LINKS test_studio test_program ON_EACH_BACKEND)

offstage_test(text
  SOURCES bitmap_font_test.cpp font_choice_test.cpp lost_text_test.cpp made_font.cpp silhouette_test.cpp text_test.cpp
  LINKS test_studio test_program ON_EACH_RENDERER)
target_compile_definitions(text_tests PRIVATE DEJAVU_FOLDER="${DEJAVU_FOLDER}")

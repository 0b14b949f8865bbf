offstage_test(shader SOURCES shader_test.cpp LINKS test_studio test_program ON_EACH_RENDERER)

offstage_test(textures SOURCES textures_test.cpp LINKS test_studio ON_EACH_RENDERER)

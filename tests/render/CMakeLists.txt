offstage_test(render
  SOURCES items_test.cpp layers_test.cpp devices_test.cpp stage.cpp textures_test.cpp
  USES render
  ON_EACH_RENDERER)

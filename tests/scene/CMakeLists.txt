offstage_test(scene
  SOURCES depth_test.cpp nodes_test.cpp outlines_test.cpp paints_test.cpp passes_test.cpp tree_test.cpp
  LINKS test_studio
  ON_EACH_RENDERER)

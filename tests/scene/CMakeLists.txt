offstage_test(scene SOURCES nodes_test.cpp passes_test.cpp tree_test.cpp LINKS test_studio ON_EACH_RENDERER)

offstage_test(render SOURCES items_test.cpp layers_test.cpp stage.cpp USES render ON_EACH_BACKEND)

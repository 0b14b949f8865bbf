offstage_test(animation SOURCES actions_test.cpp tracks_test.cpp USES nodes)

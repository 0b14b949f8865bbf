offstage_test(atlas SOURCES atlas_test.cpp plist_test.cpp LINKS test_studio ON_EACH_RENDERER)

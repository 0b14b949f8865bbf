offstage_test(atlas SOURCES atlas_test.cpp plist_test.cpp LINKS test_studio ON_EACH_RENDERER)
offstage_test(lazy_picture SOURCES lazy_picture_test.cpp USES assets)

offstage_test(spec SOURCES spec_test.cpp USES spec assets)

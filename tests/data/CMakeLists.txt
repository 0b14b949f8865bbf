offstage_test(data SOURCES table_test.cpp bind_test.cpp USES data scene LINKS test_studio)

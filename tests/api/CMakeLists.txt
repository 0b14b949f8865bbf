# The archive that users get comes first, so that it is the code under test.
offstage_test(api SOURCES api_test.cpp USES offstage LINKS test_program ON_EACH_BACKEND)

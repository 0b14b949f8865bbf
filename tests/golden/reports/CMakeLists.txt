find_package(pugixml REQUIRED)

offstage_test(reports SOURCES reports_test.cpp USES golden LINKS test_program pugixml::pugixml)

offstage_test(cli SOURCES commands_test.cpp project_test.cpp strokes_test.cpp USES cli LINKS test_program)

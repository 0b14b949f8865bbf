offstage_test(cli SOURCES batch_test.cpp commands_test.cpp project_test.cpp strokes_test.cpp USES cli LINKS test_program)

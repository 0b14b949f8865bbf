offstage_test(cli SOURCES assets_test.cpp batch_test.cpp commands_test.cpp golden_test.cpp project_test.cpp stats_test.cpp strokes_test.cpp
  USES cli LINKS test_program)
target_compile_definitions(cli_tests PRIVATE OFFSTAGE_HAS_OSMESA=$<BOOL:${OSMESA_LIBRARY}>)

offstage_test(render
  SOURCES items_test.cpp layers_test.cpp methods_test.cpp stage.cpp textures_test.cpp
  USES render
  ON_EACH_BACKEND)

# The shaders that a GPU runs, most of which a software driver would never see.
add_test(NAME render.all_in_gl COMMAND render_tests)
set_tests_properties(render.all_in_gl PROPERTIES ENVIRONMENT OFFSTAGE_TEST_ALL_IN_GL=1)

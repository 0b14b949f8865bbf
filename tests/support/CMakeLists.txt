# For suites that run the real program: add test_program to their LINKS.
add_library(test_program STATIC program.cpp)
target_include_directories(test_program PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_program PUBLIC offstage::image offstage::spec)
target_compile_definitions(test_program PRIVATE
  OFFSTAGE_PROGRAM="$<TARGET_FILE:offstage>" OFFSTAGE_PROJECT_FOLDER="${PROJECT_SOURCE_DIR}"
  OFFSTAGE_FLAGS="${CMAKE_CXX_FLAGS}")
add_dependencies(test_program offstage)

# For suites that draw scenes in their own process: add test_studio to their LINKS, and ON_EACH_RENDERER.
add_library(test_studio STATIC studio.cpp)
target_include_directories(test_studio PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_studio PUBLIC offstage::jobs GTest::gtest)

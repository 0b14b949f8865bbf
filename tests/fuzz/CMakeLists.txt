offstage_test(fuzz SOURCES regressions_test.cpp USES golden)

# Every build compiles the fuzzer, so that it cannot rot. Only one that is instrumented for libFuzzer links it.
add_library(fuzz_targets OBJECT main.cpp mutate.cpp targets.cpp)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_targets PUBLIC offstage::cli)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

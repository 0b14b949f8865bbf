find_package(GTest REQUIRED)

# Optimising the tests' own code would double the time to build them and save none.
add_compile_options(-O0)

# Mesa has had no OSMesa since 25.1.
set(backends egl)
find_library(OSMESA_LIBRARY libOSMesa.so.8)
if(OSMESA_LIBRARY)
  list(APPEND backends osmesa)
endif()

# Lists these tests as skipped where there is no OSMesa, so that nobody takes them for passed.
function(skip_without_osmesa)
  if(NOT OSMESA_LIBRARY)
    foreach(test IN LISTS ARGN)
      add_test(NAME ${test} COMMAND ${CMAKE_COMMAND} -E echo "This Mesa has no OSMesa")
      set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION "no OSMesa")
    endforeach()
  endif()
endfunction()

# offstage_test(NAME SOURCES file... [USES part...] [LINKS library...] [ON_EACH_BACKEND | ON_EACH_RENDERER])
# The program NAME_tests. ON_EACH_BACKEND runs it once for each way to reach GL, named in OFFSTAGE_TEST_BACKEND.
# ON_EACH_RENDERER runs it on the CPU too.
function(offstage_test name)
  cmake_parse_arguments(TEST "ON_EACH_BACKEND;ON_EACH_RENDERER" "" "SOURCES;USES;LINKS" ${ARGN})
  list(TRANSFORM TEST_USES PREPEND offstage::)
  add_executable(${name}_tests ${TEST_SOURCES})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_tests PRIVATE ${TEST_USES} ${TEST_LINKS} GTest::gtest_main)
  if(TEST_ON_EACH_RENDERER)
    list(PREPEND backends cpu)
  endif()
  if(TEST_ON_EACH_BACKEND OR TEST_ON_EACH_RENDERER)
    foreach(backend IN LISTS backends)
      add_test(NAME ${name}.${backend} COMMAND ${name}_tests)
      set_tests_properties(${name}.${backend} PROPERTIES ENVIRONMENT OFFSTAGE_TEST_BACKEND=${backend})
    endforeach()
    skip_without_osmesa(${name}.osmesa)
  else()
    add_test(NAME ${name} COMMAND ${name}_tests)
  endif()
endfunction()

# The goldens are the CPU's, and exact but for scenes with shaders. GL is held to them.
offstage_add_golden_tests(scenes INPUTS ${PROJECT_SOURCE_DIR}/scenes FLAGS --strict)
foreach(backend IN LISTS backends)
  add_test(NAME scenes_through.${backend}
    COMMAND offstage test ${PROJECT_SOURCE_DIR}/scenes --strict --backend ${backend} --max-delta 3 --max-ratio 0.005)
endforeach()
skip_without_osmesa(scenes_through.osmesa)

file(GLOB_RECURSE suites CONFIGURE_DEPENDS CMakeLists.txt)
list(REMOVE_ITEM suites ${CMAKE_CURRENT_LIST_FILE})
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

include_guard(GLOBAL)

# offstage_add_golden_tests(NAME INPUTS path... [GOLDEN dir] [SHARDS count] [PROGRAM path] [FLAGS word...])
#
# Registers `offstage test` of the inputs with CTest, as NAME, or as NAME.1 to NAME.count, with the label "golden".
# Each leaves TEST.html and TEST.xml in golden-reports/ of the current build folder. The target NAME_update writes the
# goldens that are changed or missing. Paths are relative to the current source folder, in FLAGS too. Folders are
# searched when the tests run, so a new scene needs no new configuration.
function(offstage_add_golden_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "GOLDEN;SHARDS;PROGRAM" "INPUTS;FLAGS")
  if(NOT DEFINED ARG_INPUTS OR DEFINED ARG_UNPARSED_ARGUMENTS OR DEFINED ARG_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: offstage_add_golden_tests(NAME INPUTS path... [GOLDEN dir] [SHARDS count] "
                        "[PROGRAM path] [FLAGS word...])")
  endif()
  if(NOT DEFINED ARG_SHARDS)
    set(ARG_SHARDS 1)
  elseif(NOT ARG_SHARDS MATCHES "^[1-9][0-9]*$")
    message(FATAL_ERROR "offstage_add_golden_tests: SHARDS is \"${ARG_SHARDS}\"; expected a whole number from 1")
  endif()

  if(DEFINED ARG_PROGRAM)
    set(command "${ARG_PROGRAM}")
  elseif(TARGET offstage::program)
    set(command $<TARGET_FILE:offstage::program>)
  else()
    find_program(OFFSTAGE_PROGRAM offstage REQUIRED)
    set(command "${OFFSTAGE_PROGRAM}")
  endif()
  list(APPEND command test ${ARG_FLAGS})
  # Whole paths, so that the command that accepts a failure works from any folder.
  foreach(input IN LISTS ARG_INPUTS)
    get_filename_component(input "${input}" ABSOLUTE)
    list(APPEND command "${input}")
  endforeach()
  if(DEFINED ARG_GOLDEN)
    get_filename_component(ARG_GOLDEN "${ARG_GOLDEN}" ABSOLUTE)
    list(APPEND command --golden "${ARG_GOLDEN}")
  endif()

  # offstage writes no report through a link, and the build folder may be one.
  get_filename_component(build_folder "${CMAKE_CURRENT_BINARY_DIR}" REALPATH)
  foreach(shard RANGE 1 ${ARG_SHARDS})
    set(test ${name})
    if(ARG_SHARDS GREATER 1)
      string(APPEND test .${shard})
    endif()
    set(report "${build_folder}/golden-reports/${test}")
    add_test(NAME ${test}
      COMMAND ${command} --shard ${shard}/${ARG_SHARDS} --report "${report}.html" --junit "${report}.xml"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${test} PROPERTIES LABELS golden)
  endforeach()
  add_custom_target(${name}_update COMMAND ${command} --update WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
endfunction()

# offstage among other processes: pipes, a client, an editor, GNU parallel and a machine that fails.
# Debian's own Python has the modules that packages.txt lists.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(suite data codecs pipes serve watch shards limits root faults properties untidy flags lists manual
    animations thumbnails
    maps
    buffers
    expressions includes
    suites causes against
    atlases distance_fields
    differences joined_reports
    report_page
    guard orphans folders large_inputs shader_failures fonts web_fonts typography renderers photos svg repository)
  add_test(NAME processes.${suite} COMMAND Python3::Interpreter -B -m unittest test_${suite}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # A wait for an event that never comes ends here.
  set_tests_properties(processes.${suite} PROPERTIES TIMEOUT 300
    ENVIRONMENT "OFFSTAGE=$<TARGET_FILE:offstage>;OFFSTAGE_FLAGS=${CMAKE_CXX_FLAGS}")
endforeach()

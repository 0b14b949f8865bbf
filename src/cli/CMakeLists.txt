find_package(CLI11 REQUIRED)

offstage_part(cli
  SOURCES arguments.cpp batch_run.cpp commands.cpp heap.cpp help.cpp mesa.cpp parse.cpp program.cpp progress_bar.cpp
          scarcity.cpp session.cpp shared_flags.cpp verdict.cpp tolerance_flags.cpp
          check_command.cpp doctor_command.cpp inspect_command.cpp render_command.cpp schema_command.cpp
          diff_command.cpp serve_command.cpp line_reader.cpp output_flags.cpp serve_request.cpp watch.cpp
          sheet_command.cpp stats_report.cpp test_command.cpp thumbnail_command.cpp
  USES jobs golden api
  LINKS CLI11::CLI11)

add_executable(offstage main.cpp)
add_executable(offstage::program ALIAS offstage)
target_link_libraries(offstage PRIVATE offstage::cli)
set_target_properties(offstage PROPERTIES EXPORT_NAME program RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

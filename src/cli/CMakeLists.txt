find_package(CLI11 REQUIRED)

offstage_part(cli USES jobs golden api
  LINKS CLI11::CLI11)

add_executable(offstage main.cpp)
add_executable(offstage::program ALIAS offstage)
target_link_libraries(offstage PRIVATE offstage::cli)
set_target_properties(offstage PROPERTIES EXPORT_NAME program RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

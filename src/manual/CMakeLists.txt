if(NOT OFFSTAGE_INSTALL)
  return()
endif()

add_executable(offstage_manual completions.cpp main.cpp man_page.cpp)
target_link_libraries(offstage_manual PRIVATE offstage::cli)

set(folder ${PROJECT_BINARY_DIR}/manual)
set(pages offstage.1 offstage.bash _offstage offstage.fish scene.schema.json)
list(TRANSFORM pages PREPEND ${folder}/)
add_custom_command(OUTPUT ${pages} ${folder}/offstage.1.gz
  COMMAND offstage_manual ${folder}
  COMMAND gzip -9 --no-name --keep --force ${folder}/offstage.1
  DEPENDS offstage_manual
  COMMENT "Generating the man page, the completions and the schema"
  VERBATIM)

# All that `cmake --install` needs.
add_custom_target(offstage_installable ALL DEPENDS ${pages} ${folder}/offstage.1.gz)
add_dependencies(offstage_installable offstage offstage_library)

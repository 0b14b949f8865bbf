find_package(fmt REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
# Only its headers: it is opened on first use.
pkg_check_modules(GLIB REQUIRED glib-2.0)

offstage_part(base
  LINKS PkgConfig::XXHASH ${CMAKE_DL_LIBS})
target_link_libraries(offstage_base PUBLIC fmt::fmt Threads::Threads)
target_include_directories(offstage_base SYSTEM PRIVATE ${GLIB_INCLUDE_DIRS})

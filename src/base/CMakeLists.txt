find_package(fmt REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
# Only its headers: it is opened on first use.
pkg_check_modules(GLIB REQUIRED glib-2.0)

offstage_part(base
  SOURCES base64.cpp caseless.cpp digest.cpp error.cpp file_version.cpp files.cpp foreign_file.cpp memory.cpp missing_file.cpp paths.cpp
          standard_streams.cpp printable.cpp read_root.cpp shared_library.cpp spelling.cpp unicode.cpp
  LINKS PkgConfig::XXHASH ${CMAKE_DL_LIBS})
target_link_libraries(offstage_base PUBLIC fmt::fmt Threads::Threads)
target_include_directories(offstage_base SYSTEM PRIVATE ${GLIB_INCLUDE_DIRS})

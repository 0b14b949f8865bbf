find_package(fmt REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

offstage_part(base
  SOURCES base64.cpp digest.cpp error.cpp file_version.cpp files.cpp memory.cpp missing_file.cpp
          standard_streams.cpp printable.cpp read_root.cpp shared_library.cpp spelling.cpp unicode.cpp
  LINKS PkgConfig::XXHASH ${CMAKE_DL_LIBS})
target_link_libraries(offstage_base PUBLIC fmt::fmt Threads::Threads)

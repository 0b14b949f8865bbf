# Two components: `runtime` is the program and its papers, and `development` is the library.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(manual ${PROJECT_BINARY_DIR}/manual)
set(share ${CMAKE_INSTALL_DATADIR})
set(papers ${CMAKE_INSTALL_DATAROOTDIR}/doc/offstage)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
install(TARGETS offstage EXPORT offstageTargets)
install(FILES ${manual}/offstage.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual}/offstage.bash DESTINATION ${share}/bash-completion/completions RENAME offstage)
install(FILES ${manual}/offstage.fish DESTINATION ${share}/fish/vendor_completions.d)
# Debian's zsh searches vendor-completions under /usr, and site-functions under /usr/local.
install(CODE "
  set(folder site-functions)
  if(CMAKE_INSTALL_PREFIX STREQUAL \"/usr\" AND EXISTS /etc/debian_version)
    set(folder vendor-completions)
  endif()
  set(share [[${share}]])
  cmake_path(ABSOLUTE_PATH share BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}/\")
  file(INSTALL [[${manual}/_offstage]] DESTINATION \"\${share}/zsh/\${folder}\")")
install(FILES ${manual}/scene.schema.json DESTINATION ${share}/offstage)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${papers})
install(DIRECTORY docs scenes DESTINATION ${papers})
install(FILES LICENSE DESTINATION ${papers} RENAME copyright)

# What is compiled into the program, whole or from its headers, and the Debian package that holds its licence.
set(works CLI11 DejaVu fmt glad Highway nlohmann-json stb xxHash)
set(packages libcli11-dev fonts-dejavu-core libfmt-dev python3-glad libhwy-dev nlohmann-json3-dev libstb-dev
  libxxhash-dev)
foreach(work package IN ZIP_LISTS works packages)
  find_file(OFFSTAGE_LICENCE_${work} copyright PATHS /usr/share/doc/${package} NO_DEFAULT_PATH)
  if(OFFSTAGE_LICENCE_${work})
    file(REAL_PATH ${OFFSTAGE_LICENCE_${work}} licence)
    install(FILES ${licence} DESTINATION ${papers}/third-party RENAME ${work}.txt)
  else()
    message(WARNING "The licence of ${work} will not be installed. Name its file with -DOFFSTAGE_LICENCE_${work}=FILE")
  endif()
endforeach()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)
set(config ${CMAKE_INSTALL_LIBDIR}/cmake/offstage)
install(TARGETS offstage_library EXPORT offstageTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)
install(EXPORT offstageTargets NAMESPACE offstage:: DESTINATION ${config})
write_basic_package_version_file(offstageConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/offstageConfig.cmake cmake/OffstageTests.cmake ${PROJECT_BINARY_DIR}/offstageConfigVersion.cmake
  DESTINATION ${config})
install(FILES LICENSE DESTINATION ${papers}-dev RENAME copyright)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Debian.cmake)
endif()

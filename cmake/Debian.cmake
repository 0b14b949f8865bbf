# `cpack` in the build folder makes offstage_VERSION_ARCH.deb and offstage-dev_VERSION_ARCH.deb in packages/.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The offstage maintainers" CACHE STRING "The packages' maintainer, as NAME <ADDRESS>")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

# dpkg-shlibdeps finds the libraries that are linked. It cannot see those that are opened at run time.
set(package_list ${PROJECT_SOURCE_DIR}/scripts/packages.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${package_list})
file(READ ${package_list} packages)
# Mesa has no OSMesa from 25.1 on.
find_library(OSMESA_LIBRARY libOSMesa.so.8)
if(NOT OSMESA_LIBRARY)
  string(REPLACE "libosmesa6\n" "" packages "${packages}")
endif()

function(packages_under heading result)
  if(NOT packages MATCHES "# ${heading}[^\n]*\n([^[#]+)")
    message(FATAL_ERROR "${package_list} has no list under \"# ${heading}\"")
  endif()
  string(STRIP "${CMAKE_MATCH_1}" lines)
  string(REGEX REPLACE "\n+" ", " names "${lines}")
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

packages_under("Opened at run time" CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS)
packages_under("For shader passes" CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS)
# For SVG, AVIF, HEIC, numbers and dates in a language, video and `test --against`.
string(APPEND CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS
  ", librsvg2-2, libavif${OFFSTAGE_AVIF_ABI}, libheif1, libicu${OFFSTAGE_ICU_ABI}, ffmpeg, git")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME offstage)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "Draws JSON scenes into pictures, with no display and no GPU, and compares them.")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME offstage-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "The C++ library, its headers and its CMake package.")
string(JOIN ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "offstage (= ${PROJECT_VERSION})"
  libdeflate-dev libfmt-dev libisal-dev libjpeg-dev libpugixml-dev pkgconf)

include(CPack)

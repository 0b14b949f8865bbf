# find_package(offstage) gives offstage::offstage, offstage::program and offstage_add_golden_tests.
include(CMakeFindDependencyMacro)

# The library is static, so whatever links it links these too.
find_dependency(Threads)
find_dependency(fmt)
find_dependency(pugixml)
find_dependency(PkgConfig)
pkg_check_modules(OFFSTAGE_CODECS QUIET IMPORTED_TARGET libdeflate libisal libjpeg>=2.1)
if(NOT OFFSTAGE_CODECS_FOUND)
  set(offstage_FOUND FALSE)
  set(offstage_NOT_FOUND_MESSAGE "offstage needs the packages libdeflate-dev, libisal-dev and libjpeg-dev")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/offstageTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/OffstageTests.cmake")

cmake_minimum_required(VERSION 3.25)
project(offstage VERSION 0.1.0 DESCRIPTION "A headless 2D renderer" LANGUAGES C CXX)

option(OFFSTAGE_TESTS "Build the tests" OFF)
option(OFFSTAGE_INSTALL "Add the rules that install and package offstage" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/Embed.cmake)
include(cmake/OffstageTests.cmake)
include(cmake/Parts.cmake)

configure_file(include/offstage/version.hpp.in include/offstage/version.hpp)
add_subdirectory(src)

if(OFFSTAGE_INSTALL)
  include(cmake/Install.cmake)
endif()

if(OFFSTAGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

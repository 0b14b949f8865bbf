cmake_minimum_required(VERSION 3.25)
project(offstage VERSION 0.1.0 DESCRIPTION "A headless 2D renderer" LANGUAGES C CXX)

option(OFFSTAGE_TESTS "Build the tests" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/Embed.cmake)
include(cmake/Parts.cmake)

configure_file(include/offstage/version.hpp.in include/offstage/version.hpp)
add_subdirectory(src)

if(OFFSTAGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

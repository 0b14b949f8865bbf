cmake_minimum_required(VERSION 3.25)
project(badge LANGUAGES CXX)

set(OFFSTAGE_URL "file://${PROJECT_SOURCE_DIR}/../.." CACHE STRING "The git URL of offstage")
set(OFFSTAGE_COMMIT HEAD CACHE STRING "The commit or tag to build")

include(FetchContent)
FetchContent_Declare(offstage GIT_REPOSITORY "${OFFSTAGE_URL}" GIT_TAG "${OFFSTAGE_COMMIT}")
FetchContent_MakeAvailable(offstage)

# offstage goes inside a shared library, as it would in a plug-in or a Python module.
add_library(badge SHARED badge.cpp)
target_link_libraries(badge PRIVATE offstage::offstage)

add_executable(make_badge main.cpp)
target_link_libraries(make_badge PRIVATE badge)

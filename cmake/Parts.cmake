# How every part of the project is compiled.
add_library(offstage_options INTERFACE)
target_include_directories(offstage_options INTERFACE
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)
# Fused multiply-add rounds differently, and vector code must give the scalar code's bytes.
target_compile_options(offstage_options INTERFACE
  -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
  $<$<BOOL:${PROJECT_IS_TOP_LEVEL}>:-Werror>)
# `char` is signed on x86-64, and the same text must be read alike elsewhere.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(offstage_options INTERFACE -fsigned-char)
endif()
# These let the compiler turn loops marked `omp simd` into vector code. They change no result, and link no OpenMP.
target_compile_options(offstage_options INTERFACE
  -fopenmp-simd -fno-math-errno -fno-trapping-math $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed>)
# In a unity build, GCC takes each source file for a header.
target_compile_options(offstage_options INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)

# Only its headers.
pkg_check_modules(HIGHWAY REQUIRED libhwy>=1.0.3)
target_include_directories(offstage_options SYSTEM INTERFACE ${HIGHWAY_INCLUDE_DIRS})
# Unoptimised, its assertions would call into libhwy.
target_compile_definitions(offstage_options INTERFACE HWY_IS_DEBUG_BUILD=0)

# offstage_part(NAME [USES part...] [LINKS library...])
# One folder of src/, with those inside it, as the static library offstage::NAME. What it links stays private to it.
function(offstage_part name)
  cmake_parse_arguments(PART "" "" "USES;LINKS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
  # Highway includes such a file again for each target, so it is compiled alone.
  file(GLOB_RECURSE vector_sources *_simd.cpp)
  set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  list(TRANSFORM PART_USES PREPEND offstage::)
  add_library(offstage_${name} STATIC ${sources})
  add_library(offstage::${name} ALIAS offstage_${name})
  set_property(GLOBAL APPEND PROPERTY OFFSTAGE_PARTS offstage_${name})
  target_link_libraries(offstage_${name} PUBLIC offstage_options ${PART_USES} PRIVATE ${PART_LINKS})
endfunction()

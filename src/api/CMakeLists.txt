offstage_part(api USES jobs golden)

# What users link: the objects of this part and of all before it in one archive, with none of our flags or folders.
get_property(parts GLOBAL PROPERTY OFFSTAGE_PARTS)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(offstage_library STATIC ${objects} $<TARGET_OBJECTS:offstage_glad>)
add_library(offstage::offstage ALIAS offstage_library)
set_target_properties(offstage_library PROPERTIES OUTPUT_NAME offstage EXPORT_NAME offstage LINKER_LANGUAGE CXX)
target_compile_features(offstage_library INTERFACE cxx_std_20)
target_include_directories(offstage_library SYSTEM INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

# cmake/offstageConfig.cmake finds the same.
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(OFFSTAGE_CODECS REQUIRED IMPORTED_TARGET libdeflate libisal libjpeg)
target_link_libraries(offstage_library
  PRIVATE fmt::fmt pugixml::pugixml PkgConfig::OFFSTAGE_CODECS Threads::Threads ${CMAKE_DL_LIBS})

pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libdeflate libisal libjpeg>=2.1)
find_path(STB_HEADERS stb_image_write.h PATH_SUFFIXES stb REQUIRED)
set_property(SOURCE codec/stb_formats.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
find_package(pugixml REQUIRED)

# Only their headers: these are opened on first use.
pkg_check_modules(OPENED_CODECS REQUIRED lcms2 libtiff-4>=4.5 libwebp libwebpdemux
  librsvg-2.0 pangocairo pangofc)
find_path(GIF_HEADERS gif_lib.h REQUIRED)
pkg_check_modules(HEIF REQUIRED libheif>=1.14)
pkg_check_modules(AVIF REQUIRED libavif>=0.11)
# libavif's structs differ between versions, so only the one of these headers will do.
file(REAL_PATH ${AVIF_LINK_LIBRARIES} avif_file)
string(REGEX REPLACE ".*\\.so\\.([0-9]+).*" "\\1" avif_abi ${avif_file})
set(OFFSTAGE_AVIF_ABI ${avif_abi} CACHE INTERNAL "The number in libavif's soname")
set_property(SOURCE codec/heif/avif.cpp PROPERTY COMPILE_DEFINITIONS OFFSTAGE_AVIF_ABI="${avif_abi}")

offstage_part(image USES base geometry
  LINKS PkgConfig::CODECS pugixml::pugixml Threads::Threads)
target_include_directories(offstage_image SYSTEM PRIVATE ${OPENED_CODECS_INCLUDE_DIRS} ${GIF_HEADERS}
  ${HEIF_INCLUDE_DIRS} ${AVIF_INCLUDE_DIRS} ${STB_HEADERS})

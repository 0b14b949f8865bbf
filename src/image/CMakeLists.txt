pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libdeflate libisal libjpeg>=2.1 stb)

# Only their headers: these are opened on first use.
pkg_check_modules(OPENED_CODECS REQUIRED lcms2 libtiff-4>=4.5 libwebp libwebpdemux)
find_path(GIF_HEADERS gif_lib.h REQUIRED)

offstage_part(image USES base geometry
  LINKS PkgConfig::CODECS Threads::Threads)
target_include_directories(offstage_image SYSTEM PRIVATE ${OPENED_CODECS_INCLUDE_DIRS} ${GIF_HEADERS})

pkg_check_modules(REFERENCE_CODECS REQUIRED IMPORTED_TARGET lcms2 libpng libtiff-4 libturbojpeg libwebp libwebpmux stb zlib)

offstage_test(image
  SOURCES codec_test.cpp color_test.cpp compare_test.cpp movie_test.cpp photo_test.cpp pixel_test.cpp stamp_test.cpp strips_test.cpp
    texture_test.cpp untidy_test.cpp
  USES image
  LINKS PkgConfig::REFERENCE_CODECS gif)

offstage_test(picture_files SOURCES program_test.cpp USES image LINKS test_program PkgConfig::REFERENCE_CODECS)

pkg_check_modules(REFERENCE_CODECS REQUIRED IMPORTED_TARGET lcms2 libpng libtiff-4 libturbojpeg libwebp libwebpmux zlib)

offstage_test(image
  SOURCES codec/codec_test.cpp codec/color_test.cpp compare/compare_test.cpp codec/movie_test.cpp codec/photo_test.cpp pixel_test.cpp codec/strips_test.cpp
    codec/reference_stb.cpp codec/texture_test.cpp codec/untidy_test.cpp
  USES image
  LINKS PkgConfig::REFERENCE_CODECS gif)
target_include_directories(image_tests SYSTEM PRIVATE ${STB_HEADERS})
set_property(SOURCE codec/reference_stb.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

offstage_test(picture_files SOURCES codec/program_test.cpp USES image LINKS test_program PkgConfig::REFERENCE_CODECS)

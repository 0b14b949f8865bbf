pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libdeflate libisal libturbojpeg stb)

offstage_part(image
  SOURCES
    alpha.cpp blur.cpp decode.cpp deflate.cpp encode.cpp gif_check.cpp huffman.cpp jpeg.cpp png_chunks.cpp
    png_filter.cpp png_reader.cpp png_writer.cpp resample_rows.cpp resampler.cpp resize.cpp stb_formats.cpp
  USES base geometry
  LINKS PkgConfig::CODECS)

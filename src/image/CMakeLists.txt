pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libdeflate libisal libjpeg>=2.1 stb)

# Only their headers: these are opened on first use.
pkg_check_modules(OPENED_CODECS REQUIRED lcms2 libtiff-4>=4.5 libwebp libwebpdemux)
find_path(GIF_HEADERS gif_lib.h REQUIRED)

offstage_part(image
  SOURCES
    alpha.cpp blur.cpp decode.cpp deflate.cpp encode.cpp gif_reader.cpp huffman.cpp jpeg_reader.cpp png_chunks.cpp
    png_filter.cpp png_reader.cpp png_writer.cpp resample_rows.cpp resampler.cpp resize.cpp stb_formats.cpp
    apng_writer.cpp frame_time.cpp gif_writer.cpp jpeg_writer.cpp movie_frame.cpp palette.cpp quantize.cpp
    color_profile.cpp exif.cpp orientation.cpp thumbnail.cpp tiff_file.cpp tiff_reader.cpp webp_reader.cpp
    etc1.cpp pvr_format.cpp pvrtc.cpp texture_files.cpp quantize_bits.cpp unwrap.cpp webp_writer.cpp
    bmp_header.cpp claimed_pixels.cpp compare.cpp jpeg_errors.cpp perception.cpp pixel_deltas.cpp stamp.cpp
    png_strips.cpp prefix_code.cpp sparse_deflater.cpp strip_deflater.cpp signature.cpp
    cie_colors.cpp color_space.cpp png_colors.cpp
  USES base geometry
  LINKS PkgConfig::CODECS Threads::Threads)
target_include_directories(offstage_image SYSTEM PRIVATE ${OPENED_CODECS_INCLUDE_DIRS} ${GIF_HEADERS})

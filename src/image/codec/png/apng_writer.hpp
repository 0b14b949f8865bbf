#pragma once

#include "image/codec/movie_frame.hpp"
#include "image/codec/png/png_writer.hpp"

namespace offstage::image {

/// Appends a frame's part of an APNG: the first has the header, and the last the end.
/// `channels` must be the same for every frame of a file.
void append_apng_frame(Bytes& file, const FrameInMovie& movie, int channels, Compression compression, PngWriter& png);

}  // namespace offstage::image

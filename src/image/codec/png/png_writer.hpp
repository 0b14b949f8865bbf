#pragma once

#include "base/bytes.hpp"
#include "image/bitmap.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/png/png_strips.hpp"

namespace offstage::image {

/// Writes 8-bit PNGs, keeping its buffers from one to the next. Results are valid until the next call.
class PngWriter {
 public:
  /// `channels` is 3 for RGB or 4 for RGBA.
  ByteView write(const Bitmap& bitmap, int channels, Compression compression, ThreadPool* pool = nullptr);
  /// Only the compressed rows: what an IDAT chunk, or a frame of an animation, holds.
  ByteView compress(const Bitmap& bitmap, int channels, Compression compression, ThreadPool* pool = nullptr);

 private:
  PngStrips strips_;
  Bytes stream_;
  Bytes file_;
};

/// PNG's signature, the IHDR chunk and offstage's signature.
void append_png_header(Bytes& file, PixelSize size, int channels);

}  // namespace offstage::image

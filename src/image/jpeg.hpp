#pragma once

#include <cstdint>
#include <memory>

#include "base/bytes.hpp"
#include "image/bitmap.hpp"

namespace offstage::image {

bool is_jpeg(ByteView file);
StraightBitmap read_jpeg(ByteView file);

/// Keeps its buffer from one picture to the next.
class JpegWriter {
 public:
  /// Alpha is ignored. The result is valid until the next call.
  ByteView write(const Bitmap& bitmap, int quality);

 private:
  std::unique_ptr<std::uint8_t[]> file_;
  std::size_t capacity_ = 0;
};

}  // namespace offstage::image

#pragma once

#include <cstdint>
#include <memory>

#include "base/bytes.hpp"
#include "image/bitmap.hpp"
#include "image/stored_picture.hpp"

namespace offstage::image {

bool is_jpeg(ByteView file);
StoredPicture read_jpeg(ByteView file);
/// At a half, a quarter or an eighth of its size where `choice` allows, which is several times faster.
ReducedPicture read_reduced_jpeg(ByteView file, const ReductionChoice& choice);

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

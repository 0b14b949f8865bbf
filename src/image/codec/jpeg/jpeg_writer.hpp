#pragma once

#include "base/bytes.hpp"
#include "image/bitmap.hpp"
#include "image/codec/encode.hpp"

namespace offstage::image {

/// Keeps its buffer from one picture to the next.
class JpegWriter {
 public:
  /// Alpha is ignored. The result is valid until the next call.
  ByteView write(const Bitmap& bitmap, int quality, Chroma chroma);

 private:
  Bytes buffer_;
};

}  // namespace offstage::image

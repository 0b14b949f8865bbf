#pragma once

#include "base/bytes.hpp"
#include "image/orientation.hpp"

namespace offstage::image {

struct JpegMetadata {
  Orientation orientation;
  Bytes profile;  ///< ICC, its parts joined in order.
  int channels = 0;
};

/// What the segments before the first scan say. A profile with a part missing is bad input, and so is a lossless
/// or hierarchical file.
JpegMetadata read_jpeg_metadata(ByteView file);

}  // namespace offstage::image

#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.hpp"

namespace offstage::image {

struct JpegSegment {
  std::uint8_t marker = 0;
  ByteView data;  ///< As much of it as is there.
};

/// Those before the first scan, up to any damage. A JPEG file's first bytes will do.
std::vector<JpegSegment> jpeg_segments(ByteView head);

}  // namespace offstage::image

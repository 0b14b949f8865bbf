#pragma once

#include "base/bytes.hpp"
#include "geometry/rect.hpp"

namespace offstage::image {

inline constexpr int largest_webp_side = 16'383;

/// Fills the empty `file` with a lossy WebP, whose alpha is exact. `samples` are RGB for 3 `channels`, and straight
/// RGBA for 4.
void write_webp(Bytes& file, ByteView samples, PixelSize size, int channels, int quality);

}  // namespace offstage::image

#pragma once

#include <array>

#include "image/bitmap.hpp"

namespace offstage::image {

/// The picture as a texture with so many bits of red, green, blue and alpha holds it, rounded or with ordered dither.
/// With no bits of alpha it is opaque, over black.
Bitmap quantize(const Bitmap& bitmap, std::array<int, 4> bits, bool dither);

}  // namespace offstage::image

#pragma once

#include <cstddef>

#include "base/bytes.hpp"
#include "image/bitmap.hpp"

/// The compressed formats of mobile GPUs. A decoder is given at least the bytes that its size takes.
namespace offstage::image {

std::size_t etc1_bytes(PixelSize size);
/// `stored_width` is that of the blocks, which may reach past the picture.
StraightBitmap decode_etc1(ByteView blocks, PixelSize size, int stored_width);

/// `bits` is 2 or 4. Sides are padded to powers of two, and to two blocks.
std::size_t pvrtc_bytes(PixelSize size, int bits);
StraightBitmap decode_pvrtc(ByteView blocks, PixelSize size, int bits);

}  // namespace offstage::image

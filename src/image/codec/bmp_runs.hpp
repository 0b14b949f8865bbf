#pragma once

#include "base/bytes.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

/// The pixels of an RLE4 or RLE8 file that with_plain_bmp_header has made. Those that its runs skip are transparent.
StraightBitmap read_bmp_runs(ByteView plain, PixelSize size, Reading reading);

}  // namespace offstage::image

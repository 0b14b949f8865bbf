#pragma once

#include "base/bytes.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

/// Any kind of PNG, with every checksum verified. Samples of 16 bits are rounded to 8.
StoredPicture read_png(ByteView file, Reading reading);
/// For samples of 16 bits.
DeepPixels read_deep_png(ByteView file);

}  // namespace offstage::image

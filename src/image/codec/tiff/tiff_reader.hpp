#pragma once

#include "base/bytes.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

bool is_tiff(ByteView file);
/// The first page. Samples of 16 bits are rounded to 8.
StoredPicture read_tiff(ByteView file, Reading reading);
/// For grey or RGB samples of 16 bits.
DeepPixels read_deep_tiff(ByteView file);

}  // namespace offstage::image

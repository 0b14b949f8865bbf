#pragma once

#include "base/bytes.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

bool is_webp(ByteView file);
/// Of an animation, the first frame.
StoredPicture read_webp(ByteView file, Reading reading);

}  // namespace offstage::image

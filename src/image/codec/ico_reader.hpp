#pragma once

#include "base/bytes.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

/// An icon or a cursor.
bool is_ico(ByteView file);
/// The largest of its pictures, and of those the one with the most colours.
StoredPicture read_ico(ByteView file, Reading reading);

}  // namespace offstage::image

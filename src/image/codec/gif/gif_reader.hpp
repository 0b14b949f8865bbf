#pragma once

#include "base/bytes.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

bool is_gif(ByteView file);
/// The first frame. As in a browser, the picture grows to hold it, and what it does not cover is clear.
StoredPicture read_gif(ByteView file, Reading reading);

}  // namespace offstage::image

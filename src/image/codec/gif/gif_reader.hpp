#pragma once

#include "base/bytes.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

bool is_gif(ByteView file);
/// Decodes no pixel. As in a browser, the picture grows to hold its first frame.
PixelSize gif_size(ByteView file);
/// The first frame. What it does not cover is clear.
StoredPicture read_gif(ByteView file);

}  // namespace offstage::image

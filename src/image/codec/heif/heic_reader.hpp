#pragma once

#include "base/bytes.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

/// The primary picture, already cropped and upright.
StoredPicture read_heic(ByteView file, Reading reading);

}  // namespace offstage::image

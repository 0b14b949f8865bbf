#pragma once

#include "base/bytes.hpp"
#include "image/codec/stored_picture.hpp"

/// The files in which games keep textures as a GPU takes them.
namespace offstage::image {

bool is_pvr(ByteView head);
/// Version 2 or 3: the largest level of the first surface.
StoredPicture read_pvr(ByteView file, Reading reading);

bool is_pkm(ByteView head);
StoredPicture read_pkm(ByteView file, Reading reading);

}  // namespace offstage::image

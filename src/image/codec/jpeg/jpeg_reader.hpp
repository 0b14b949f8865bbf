#pragma once

#include <string>

#include "base/bytes.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

bool is_jpeg(ByteView file);
/// A half, a quarter or an eighth of its size is several times faster to read.
StoredPicture read_jpeg(ByteView file, Reading reading);

/// The one that offstage was built with, as the library does not tell its own.
std::string jpeg_library_version();

}  // namespace offstage::image

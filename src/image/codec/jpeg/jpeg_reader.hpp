#pragma once

#include <string>

#include "base/bytes.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

bool is_jpeg(ByteView file);
/// Reads only the header.
PixelSize jpeg_size(ByteView file);
StoredPicture read_jpeg(ByteView file);
/// At a half, a quarter or an eighth of its size where `choice` allows, which is several times faster.
ReducedPicture read_reduced_jpeg(ByteView file, const ReductionChoice& choice);

/// The one that offstage was built with, as the library does not tell its own.
std::string jpeg_library_version();

}  // namespace offstage::image

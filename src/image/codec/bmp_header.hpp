#pragma once

#include "base/bytes.hpp"
#include "image/codec/warnings.hpp"

namespace offstage::image {

/// The same picture in the one layout that every version of stb_image reads well: a header of version 4, a full
/// palette, and then the pixels at once. Colours that the file's palette lacks are black.
///
/// Given another layout, stb_image takes such colours, and the last four of an OS/2 palette, from unset memory. It
/// misses the masks in a header of 52 or 56 bytes, and refuses a gap before the pixels or skips it twice.
Bytes with_plain_bmp_header(ByteView file);

/// The ICC profile that a header of version 5 may point to.
Bytes bmp_profile(ByteView file, Warnings& warnings);

}  // namespace offstage::image

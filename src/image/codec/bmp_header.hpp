#pragma once

#include "base/bytes.hpp"
#include "image/codec/warnings.hpp"

namespace offstage::image {

/// Offsets in a file, but for one with OS/2's header.
namespace bmp_at {
inline constexpr std::size_t pixel_offset = 10;
inline constexpr std::size_t header = 14;
inline constexpr std::size_t width = 18;
inline constexpr std::size_t height = 22;
inline constexpr std::size_t planes = 26;
inline constexpr std::size_t depth = 28;
inline constexpr std::size_t compression = 30;
inline constexpr std::size_t masks = 54;
inline constexpr std::size_t color_space = 70;
inline constexpr std::size_t profile_offset = 126;
inline constexpr std::size_t profile_size = 130;
}  // namespace bmp_at

/// The same picture in the one layout that every version of stb_image reads well: a header of version 4, a full
/// palette, and then the pixels at once. Colours that the file's palette lacks are black.
///
/// Given another layout, stb_image takes such colours, and the last four of an OS/2 palette, from unset memory. It
/// misses the masks in a header of 52 or 56 bytes, and refuses a gap before the pixels or skips it twice.
Bytes with_plain_bmp_header(ByteView file);

/// The ICC profile that a header of version 5 may point to.
Bytes bmp_profile(ByteView file, Warnings& warnings);

}  // namespace offstage::image

#pragma once

#include <optional>
#include <string_view>

#include "base/bytes.hpp"

namespace offstage::image {

inline constexpr std::uint8_t start_of_scan = 0xDA;
inline constexpr std::uint8_t end_of_image = 0xD9;

/// Where the next segment starts, or the size. Stuffed zeros, fill bytes and restart markers start none.
std::size_t next_segment(ByteView bytes);

/// If libjpeg's `complaint` is of stray bytes, and they are harmless, the file without them. Harmless ones lie
/// between segments, or are one value repeated after the last scan. Others there show that the scan is damaged.
std::optional<Bytes> without_stray_bytes(ByteView file, std::string_view complaint);

}  // namespace offstage::image

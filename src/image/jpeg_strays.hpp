#pragma once

#include <optional>
#include <string_view>

#include "base/bytes.hpp"

namespace offstage::image {

/// If libjpeg's `complaint` is of stray bytes, and they are harmless, the file without them. Harmless ones lie
/// between segments, or are one value repeated after the last scan. Others there show that the scan is damaged.
std::optional<Bytes> without_stray_bytes(ByteView file, std::string_view complaint);

}  // namespace offstage::image

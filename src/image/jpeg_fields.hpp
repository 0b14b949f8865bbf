#pragma once

#include <optional>
#include <string_view>

#include "base/bytes.hpp"

namespace offstage::image {

/// If libjpeg's `complaint` is of a field that some writers fill wrongly, the file with the value that libjpeg would
/// have gone on with.
std::optional<Bytes> with_corrected_field(ByteView file, std::string_view complaint);

}  // namespace offstage::image

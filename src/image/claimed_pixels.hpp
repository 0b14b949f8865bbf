#pragma once

#include <cstdint>

#include "base/bytes.hpp"

namespace offstage::image {

/// The pixels that a picture file's header claims, read without decoding. It is 0 where the format's own reader will
/// refuse the header. The file is not inside gzip or CCZ.
std::int64_t claimed_pixels(ByteView file);

}  // namespace offstage::image

#pragma once

#include <cstdint>

#include "base/bytes.hpp"

namespace offstage::image {

/// The pixels that a picture file's header claims, read without decoding. Where the format's own reader will
/// refuse the header, it is 0 or that refusal. The file is not inside gzip or CCZ.
std::int64_t claimed_pixels(ByteView file);

}  // namespace offstage::image

#pragma once

#include <cstdint>

#include "base/bytes.hpp"

namespace offstage::image {

enum class Effort : std::uint8_t { moderate, thorough };

/// A zlib stream.
Bytes deflated(ByteView plain, Effort effort);

}  // namespace offstage::image

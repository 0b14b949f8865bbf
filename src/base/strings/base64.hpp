#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace offstage {

std::string to_base64(ByteView bytes);

/// White space and padding are passed over. Any other stray character is bad input.
Bytes from_base64(std::string_view text);

}  // namespace offstage

#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace offstage {

bool is_data_uri(std::string_view text);
/// What it holds, whatever type it claims. A malformed one is bad input.
Bytes from_data_uri(std::string_view uri);
std::string to_data_uri(std::string_view media_type, ByteView bytes);

/// Each `%` and two hexadecimal digits becomes its byte. Any other `%` stays, as in a browser.
std::string percent_decoded(std::string_view text);

}  // namespace offstage

#pragma once

#include <string>

#include "base/bytes.hpp"

namespace offstage {

/// A text file as UTF-8 with no byte-order mark. It may be UTF-16 if it has a mark; anything else passes through
/// unchecked. Broken or unmarked UTF-16, and UTF-32, are bad input.
std::string decode_text(ByteView bytes);

void append_utf8(std::string& text, char32_t code_point);

}  // namespace offstage

#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace offstage {

/// A text file as UTF-8 with no byte-order mark. It may be UTF-16 if it has a mark; anything else passes through
/// unchecked. Broken or unmarked UTF-16, and UTF-32, are bad input.
std::string decode_text(ByteView bytes);

void append_utf8(std::string& text, char32_t code_point);

inline constexpr char32_t replacement_character = 0xFFFD;

/// Removes the first character from `text`, which is not empty. A byte that starts none gives replacement_character.
char32_t take_code_point(std::string_view& text);

}  // namespace offstage

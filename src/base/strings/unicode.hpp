#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace offstage {

struct Converted {
  std::string text;      ///< UTF-8, up to the first bytes that are no character.
  bool is_whole = true;  ///< There were no such bytes.
};

/// An `encoding` that iconv does not know is bad input.
Converted convert_to_utf8(ByteView bytes, const std::string& encoding);

/// "UTF-8" or "UTF-16" if the bytes start with its byte-order mark, or else null.
const char* marked_encoding(ByteView bytes);

/// A text file as UTF-8 with no byte-order mark. It may be UTF-16 if it has a mark. Other bytes are left for the parser
/// to check, since they may be in a comment. Broken or unmarked UTF-16, and UTF-32, are bad input.
std::string decode_text(ByteView bytes);

void append_utf8(std::string& text, char32_t code_point);

inline constexpr char32_t replacement_character = 0xFFFD;

/// Removes the first character from `text`, which is not empty. A byte that starts none gives replacement_character.
char32_t take_code_point(std::string_view& text);

}  // namespace offstage

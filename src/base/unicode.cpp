#include "base/unicode.hpp"

#include <array>
#include <bit>
#include <string_view>

#include "base/error.hpp"

namespace offstage {
namespace {

using namespace std::string_view_literals;

std::string from_utf16(ByteView bytes, std::endian order) {
  if (bytes.size() % 2 != 0) throw bad_input("the UTF-16 text is cut off in the middle of a character");
  const auto unit = [&](std::size_t at) -> char32_t {
    return order == std::endian::little ? bytes[at] | bytes[at + 1] << 8U : bytes[at] << 8U | bytes[at + 1];
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code_point = unit(at);
    if (code_point >= 0xD800 && code_point < 0xE000) {
      const bool paired = code_point < 0xDC00 && at + 2 < bytes.size() && (unit(at + 2) & 0xFC00U) == 0xDC00;
      if (!paired) throw bad_input("the UTF-16 text has half a surrogate pair at byte {}", at + 2);
      at += 2;
      code_point = 0x10000 + ((code_point - 0xD800) << 10U) + (unit(at) - 0xDC00);
    }
    append_utf8(text, code_point);
  }
  return text;
}

}  // namespace

std::string decode_text(ByteView bytes) {
  const std::string_view text = as_text(bytes);
  if (text.starts_with("\xFF\xFE\0\0"sv) || text.starts_with("\0\0\xFE\xFF"sv)) {
    throw bad_input("the text is UTF-32; save it as UTF-8");
  }
  if (text.starts_with("\xFF\xFE")) return from_utf16(bytes.subspan(2), std::endian::little);
  if (text.starts_with("\xFE\xFF")) return from_utf16(bytes.subspan(2), std::endian::big);
  if (text.size() >= 2 && (text[0] == '\0') != (text[1] == '\0')) {
    throw bad_input("the text looks like UTF-16 with no byte-order mark; save it as UTF-8");
  }
  return std::string(text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text);
}

void append_utf8(std::string& text, char32_t code_point) {
  if (code_point < 0x80) {
    text += static_cast<char>(code_point);
    return;
  }
  const unsigned tail = 1U + (code_point >= 0x800 ? 1 : 0) + (code_point >= 0x10000 ? 1 : 0);
  text += static_cast<char>(0xFF80U >> tail | code_point >> (6 * tail));
  for (unsigned i = tail; i-- > 0;) text += static_cast<char>(0x80U | (code_point >> (6 * i) & 0x3FU));
}

char32_t take_code_point(std::string_view& text) {
  constexpr std::array<char32_t, 4> least_for_tail{0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const auto tail = static_cast<std::size_t>(std::countl_one(lead) - 1);
  if (tail == 0 || tail >= least_for_tail.size() || tail > text.size()) return replacement_character;
  char32_t code_point = lead & 0x3FU >> tail;
  for (const char next : text.substr(0, tail)) {
    const auto byte = static_cast<unsigned char>(next);
    if ((byte & 0xC0U) != 0x80U) return replacement_character;
    code_point = code_point << 6U | (byte & 0x3FU);
  }
  const bool surrogate = code_point >= 0xD800 && code_point < 0xE000;
  if (code_point < least_for_tail[tail] || code_point > 0x10FFFF || surrogate) return replacement_character;
  text.remove_prefix(tail);
  return code_point;
}

}  // namespace offstage

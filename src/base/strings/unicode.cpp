#include "base/strings/unicode.hpp"

#include <iconv.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <string_view>

#include "base/error.hpp"
#include "base/strings/spelling.hpp"

namespace offstage {

using namespace std::string_view_literals;

Converted convert_to_utf8(ByteView bytes, const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (std::bit_cast<std::intptr_t>(opened) == -1) {
    throw bad_input("unknown encoding {}; `iconv --list` gives the names", in_quotes(encoding));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);

  Converted converted;
  // False if iconv stopped at bytes that are no character.
  const auto convert = [&](char** input, std::size_t* input_left) {
    std::array<char, 4096> buffer{};
    while (true) {
      char* output = buffer.data();
      std::size_t room = buffer.size();
      const bool is_done = iconv(converter.get(), input, input_left, &output, &room) != static_cast<std::size_t>(-1);
      const bool is_full = !is_done && errno == E2BIG;
      converted.text.append(buffer.data(), output);
      if (!is_full) return is_done;
    }
  };
  char* input = const_cast<char*>(as_text(bytes).data());  // NOLINT(*-const-cast): iconv only reads it.
  std::size_t input_left = bytes.size();
  // Hebrew's and Vietnamese's converters hold a letter back until they know that no accent follows.
  converted.is_whole = convert(&input, &input_left) && convert(nullptr, nullptr);
  return converted;
}

const char* marked_encoding(ByteView bytes) {
  const std::string_view text = as_text(bytes);
  if (text.starts_with("\uFEFF")) return "UTF-8";
  if (text.starts_with("\xFF\xFE\0\0"sv)) return nullptr;  // UTF-32
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ? "UTF-16" : nullptr;
}

std::string decode_text(ByteView bytes) {
  const std::string_view text = as_text(bytes);
  if (text.starts_with("\uFEFF")) return std::string(text.substr("\uFEFF"sv.size()));
  if (const char* const encoding = marked_encoding(bytes)) {
    Converted converted = convert_to_utf8(bytes, encoding);
    if (!converted.is_whole) throw bad_input("the UTF-16 text is cut off, or has half a surrogate pair");
    return std::move(converted.text);
  }
  if (text.starts_with("\xFF\xFE") || text.substr(0, 2).find('\0') != std::string_view::npos) {
    throw bad_input("a zero byte: this is binary, UTF-32, or UTF-16 with no byte-order mark; save text as UTF-8");
  }
  return std::string(text);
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
  constexpr std::array<char32_t, 4> min_for_tail{0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const auto tail = static_cast<std::size_t>(std::countl_one(lead) - 1);
  if (tail == 0 || tail >= min_for_tail.size() || tail > text.size()) return replacement_character;
  char32_t code_point = lead & 0x3FU >> tail;
  for (const char next : text.substr(0, tail)) {
    const auto byte = static_cast<unsigned char>(next);
    if ((byte & 0xC0U) != 0x80U) return replacement_character;
    code_point = code_point << 6U | (byte & 0x3FU);
  }
  const bool surrogate = code_point >= 0xD800 && code_point < 0xE000;
  if (code_point < min_for_tail[tail] || code_point > 0x10FFFF || surrogate) return replacement_character;
  text.remove_prefix(tail);
  return code_point;
}

}  // namespace offstage

#include "assets/fonts/bmfont_charset.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"

namespace offstage::assets {
namespace {

struct WindowsCharset {
  std::string_view name;
  std::string_view number;
  const char* encoding;
};

/// A symbol font's numbers mean nothing else, so they stay.
constexpr std::array<WindowsCharset, 19> windows_charsets{{{"ansi", "0", "CP1252"},
                                                           {"default", "1", "CP1252"},
                                                           {"symbol", "2", "ISO-8859-1"},
                                                           {"mac", "77", "MACINTOSH"},
                                                           {"shiftjis", "128", "CP932"},
                                                           {"hangul", "129", "CP949"},
                                                           {"johab", "130", "CP1361"},
                                                           {"gb2312", "134", "CP936"},
                                                           {"chinesebig5", "136", "CP950"},
                                                           {"greek", "161", "CP1253"},
                                                           {"turkish", "162", "CP1254"},
                                                           {"vietnamese", "163", "CP1258"},
                                                           {"hebrew", "177", "CP1255"},
                                                           {"arabic", "178", "CP1256"},
                                                           {"baltic", "186", "CP1257"},
                                                           {"russian", "204", "CP1251"},
                                                           {"thai", "222", "CP874"},
                                                           {"easteurope", "238", "CP1250"},
                                                           {"oem", "255", "CP437"}}};

constexpr char32_t first_beyond_ascii = 0x80;
constexpr char32_t last_byte = 0xFF;

/// For each byte beyond ASCII that is a character by itself.
std::map<char32_t, char32_t> upper_half_of(const std::string& encoding) {
  std::map<char32_t, char32_t> characters;
  for (char32_t number = first_beyond_ascii; number <= last_byte; ++number) {
    const auto byte = static_cast<std::uint8_t>(number);
    const Converted converted = convert_to_utf8({&byte, 1}, encoding);
    if (std::string_view text = converted.text; !text.empty()) characters[number] = take_code_point(text);
  }
  return characters;
}

}  // namespace

bool renumber_as_unicode(text::BitmapMetrics& metrics, const std::string& charset) {
  const std::string name = lower_case(trimmed(charset));
  // Some tools name a charset and write Unicode's numbers all the same.
  const char32_t highest =
      std::ranges::max_element(metrics.letters, {}, [](const auto& each) { return each.first; })->first;
  if (highest < first_beyond_ascii || highest > last_byte) return true;
  if (name.empty() || name.starts_with("utf") || name == "unicode") return true;

  const auto* known = std::ranges::find_if(
      windows_charsets, [&](const WindowsCharset& each) { return each.name == name || each.number == name; });
  std::map<char32_t, char32_t> characters;
  try {
    characters = upper_half_of(known != windows_charsets.end() ? known->encoding : name);
  } catch (const Error&) {
    return false;
  }
  for (char32_t number = 0; number < first_beyond_ascii; ++number) characters[number] = number;

  for (const auto& [number, letter] : std::exchange(metrics.letters, {})) {
    if (characters.contains(number)) metrics.letters[characters[number]] = letter;
  }
  for (const auto& [pair, amount] : std::exchange(metrics.kerning, {})) {
    if (characters.contains(pair.first) && characters.contains(pair.second))
      metrics.kerning[{characters[pair.first], characters[pair.second]}] = amount;
  }
  return true;
}

}  // namespace offstage::assets

#include "geometry/color.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "base/strings/spelling.hpp"
#include "geometry/color_functions.hpp"
#include "geometry/color_names.hpp"

namespace offstage {
namespace {

static_assert(std::ranges::is_sorted(named_colors, {}, &NamedColor::name));

constexpr std::string_view hex_digits = "0123456789abcdef";

std::optional<Color> from_hex(std::string_view digits) {
  const std::size_t count = digits.size();
  if (count != 3 && count != 4 && count != 6 && count != 8) return std::nullopt;
  if (digits.find_first_not_of(hex_digits) != std::string_view::npos) return std::nullopt;
  const std::size_t width = count > 4 ? 2 : 1;
  const auto channel = [&](std::size_t index) {
    if (index * width == count) return 1.0;
    const std::string_view part = digits.substr(index * width, width);
    return static_cast<double>(hex_digits.find(part.front()) * 16 + hex_digits.find(part.back())) / 255;
  };
  return Color{channel(0), channel(1), channel(2), channel(3)};
}

std::string color_hint(std::string_view word) {
  if (from_hex(word)) return fmt::format("; did you mean \"#{}\"?", word);
  std::vector<std::string_view> known{"transparent"};
  for (const NamedColor& color : named_colors) known.push_back(color.name);
  const std::string hint = word.find('(') == std::string_view::npos ? spelling_hint(word, known) : "";
  return hint.empty() ? "; give a CSS name, #rrggbb, rgb(), hsl() or oklch()" : hint;
}

}  // namespace

Color parse_color(std::string_view text) {
  const std::string lowered = lower_case(trimmed(text));
  const std::string_view word = lowered;
  if (word.starts_with('#')) {
    if (const std::optional<Color> color = from_hex(word.substr(1))) return *color;
    throw bad_input("{} is not a colour: # takes 3, 4, 6 or 8 hexadecimal digits", in_quotes(text));
  }
  if (const std::optional<Color> color = from_color_function(word, text)) return *color;
  if (word == "transparent") return {};

  const auto* const named = std::ranges::lower_bound(named_colors, word, {}, &NamedColor::name);
  if (named == named_colors.end() || named->name != word) {
    throw bad_input("unknown colour {}{}", in_quotes(text), color_hint(word));
  }
  const auto channel = [&](unsigned shift) { return (named->rgb >> shift & 0xFFU) / 255.0; };
  return {channel(16), channel(8), channel(0), 1};
}

}  // namespace offstage

#include "geometry/color.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "base/spelling.hpp"
#include "geometry/color_names.hpp"
#include "geometry/number.hpp"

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

bool take_mark(std::string_view& text, char mark) {
  const bool found = text.starts_with(mark);
  if (found) text = trimmed(text.substr(1));
  return found;
}

/// What follows the opening bracket: `255, 0, 0, 0.5)` or `255 0 0 / 50%)`.
Color from_channels(std::string_view rest, std::string_view written) {
  constexpr std::array names{"red", "green", "blue", "alpha"};
  const auto malformed = [&] {
    return bad_input("{} is not a colour: write rgb(255, 0, 0), rgba(255, 0, 0, 0.5) or rgb(255 0 0 / 50%)",
                     in_quotes(written));
  };
  const bool commas = rest.find(',') != std::string_view::npos;
  std::array<double, 4> channels{0, 0, 0, 1};
  rest = trimmed(rest);
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const bool alpha = i == 3;
    if (alpha && !take_mark(rest, commas ? ',' : '/')) break;
    if (!alpha && i > 0 && commas && !take_mark(rest, ',')) throw malformed();
    const std::optional<double> value = take_number(rest);
    if (!value) throw malformed();
    const bool percent = take_mark(rest, '%');
    const double plain_full = alpha ? 1 : 255;
    const double full = percent ? 100 : plain_full;
    if (*value < 0 || *value > full) {
      throw bad_input("the colour {0} has {1} {2}{4}; it must be from 0 to {3}{4}", in_quotes(written), names[i],
                      *value, full, percent ? "%" : "");
    }
    channels[i] = *value / full;
    rest = trimmed(rest);
  }
  if (rest != ")") throw malformed();
  return {channels[0], channels[1], channels[2], channels[3]};
}

std::string color_hint(std::string_view word) {
  if (from_hex(word)) return fmt::format("; did you mean \"#{}\"?", word);
  std::vector<std::string_view> known{"transparent"};
  for (const NamedColor& color : named_colors) known.push_back(color.name);
  const std::string hint = word.find('(') == std::string_view::npos ? spelling_hint(word, known) : "";
  return hint.empty() ? "; give a CSS name, #rrggbb, rgb() or rgba()" : hint;
}

}  // namespace

Color parse_color(std::string_view text) {
  const std::string lowered = lower_case(trimmed(text));
  const std::string_view word = lowered;
  if (word.starts_with('#')) {
    if (const std::optional<Color> color = from_hex(word.substr(1))) return *color;
    throw bad_input("{} is not a colour: # takes 3, 4, 6 or 8 hexadecimal digits", in_quotes(text));
  }
  for (const std::string_view opening : {"rgb(", "rgba("}) {
    if (word.starts_with(opening)) return from_channels(word.substr(opening.size()), text);
  }
  if (word == "transparent") return {};

  const auto* const named = std::ranges::lower_bound(named_colors, word, {}, &NamedColor::name);
  if (named == named_colors.end() || named->name != word) {
    throw bad_input("unknown colour {}{}", in_quotes(text), color_hint(word));
  }
  const auto channel = [&](unsigned shift) { return (named->rgb >> shift & 0xFFU) / 255.0; };
  return {channel(16), channel(8), channel(0), 1};
}

}  // namespace offstage

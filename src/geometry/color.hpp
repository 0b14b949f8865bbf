#pragma once

#include <string_view>

namespace offstage {

/// sRGB values from 0 to 1, with straight alpha.
struct Color {
  double red = 0;
  double green = 0;
  double blue = 0;
  double alpha = 0;

  static constexpr Color white() { return {1, 1, 1, 1}; }
  static constexpr Color black() { return {0, 0, 0, 1}; }

  constexpr Color faded(double opacity) const { return {red, green, blue, alpha * opacity}; }

  friend constexpr Color operator*(const Color& a, const Color& b) {
    return {a.red * b.red, a.green * b.green, a.blue * b.blue, a.alpha * b.alpha};
  }
  friend constexpr bool operator==(const Color&, const Color&) = default;
};

/// A CSS name, `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa`, `rgb()`, `hsl()` or `oklch()`, in any letter case. Anything
/// else is bad input, with a spelling hint.
Color parse_color(std::string_view text);

}  // namespace offstage

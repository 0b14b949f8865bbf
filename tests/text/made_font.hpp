#pragma once

#include <map>
#include <string>
#include <vector>

#include "geometry/rect.hpp"

namespace offstage::test {

/// Big-endian, 16 bits each.
std::string font_words(const std::vector<int>& numbers);

/// A TrueType font of 1,000 units to the em, whose lines are an em tall with the baseline at the bottom.
struct MadeFont {
  struct Glyph {
    int advance = 500;
    std::vector<PixelRect> boxes{{100, 0, 300, 500}};  ///< Its contours, with y up.
  };
  /// Each advance grows evenly from the axis's default, by `growth` at its far end.
  struct Axis {
    std::string tag;
    int min;
    int normal;
    int max;
    int growth;
  };

  std::string family = "Made";
  int weight_class = 400;
  int width_class = 5;
  std::map<char32_t, Glyph> glyphs{{'a', {}}};  ///< Numbered from 1, in this order.
  std::vector<Axis> axes{};
  std::map<std::string, std::string> tables{};  ///< Further ones.

  std::string file() const;
};

}  // namespace offstage::test

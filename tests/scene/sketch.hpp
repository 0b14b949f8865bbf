#pragma once

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "scene/scene.hpp"
#include "support/studio.hpp"

namespace offstage::test {

/// Draws a few nodes. Its pictures are `four.png`, 2 x 2, and `row.png`, 4 x 1.
class Sketch : public testing::Test, public Studio {
 protected:
  Sketch() {
    write_png("four.png", "RG BY");
    write_png("row.png", "RGBY");
  }

  /// `more` is further keys of the scene.
  static std::string scene_of(int width, int height, std::string_view nodes, std::string_view more = "") {
    return fmt::format(R"({{"size": [{}, {}], "nodes": [{}], {}}})", width, height, nodes, more);
  }
  Drawing drawn(int width, int height, std::string_view nodes, std::string_view more = "") const {
    return draw(scene_of(width, height, nodes, more));
  }
  std::string letters(int width, int height, std::string_view nodes, std::string_view more = "") const {
    return drawn(width, height, nodes, more).letters();
  }

  static constexpr std::string_view cocos = R"("coordinates": "cocos")";
};

/// A node's text, from its type and its other keys.
inline std::string node(std::string_view type, std::string_view keys) {
  return fmt::format(R"({{"type": "{}", {}}})", type, keys);
}

inline std::string rect(double width, double height, std::string_view fill, std::string_view more = "") {
  return node("rect", fmt::format(R"("size": [{}, {}], "fill": "{}", {})", width, height, fill, more));
}

inline std::string sprite(std::string_view name, std::string_view more = "") {
  return node("sprite", fmt::format(R"("image": "{}.png", "filter": "nearest", {})", name, more));
}

inline std::string parent_of(std::string_view children, std::string_view more = "") {
  return fmt::format(R"("children": [{}], {})", children, more);
}

inline Levels white(double share) { return {255 * share, 255 * share, 255 * share, 255 * share}; }

/// The value at the centre of a pixel of a blurred band that is 1 between `from` and `to`.
inline double blurred_band(int pixel, double from, double to, double sigma) {
  const auto below = [&](double edge) { return std::erf((edge - pixel - 0.5) / (sigma * std::numbers::sqrt2)) / 2; };
  return below(to) - below(from);
}

}  // namespace offstage::test

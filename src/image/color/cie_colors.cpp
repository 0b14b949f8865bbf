#include "image/color/cie_colors.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "image/color/color_space.hpp"

namespace offstage::image {
namespace {

constexpr int light_steps = 65'535;

/// The level that each step of linear light rounds to.
std::vector<std::uint8_t> srgb_levels() {
  std::vector<std::uint8_t> levels;
  for (int level = 0; level < 255; ++level) {
    const double next = Transfer{}.light_of((level + 0.5) / 255);
    levels.resize(std::lround(next * light_steps), static_cast<std::uint8_t>(level));
  }
  levels.resize(light_steps + 1, 255);
  return levels;
}

}  // namespace

Rgba8 srgb_of_xyz(const Xyz& color) {
  static const std::vector<std::uint8_t> levels = srgb_levels();
  const auto level = [&](float of_x, float of_y, float of_z) {
    const float light = of_x * color[0] + of_y * color[1] + of_z * color[2];
    // In this order, what is not a number becomes 0.
    return levels[static_cast<int>(std::min(std::max(0.0F, light), 1.0F) * light_steps)];
  };
  return {level(3.1341F, -1.6174F, -0.4907F), level(-0.9788F, 1.9163F, 0.0334F), level(0.0720F, -0.2290F, 1.4054F),
          255};
}

Rgba8 srgb_of_lab(float lightness, float a, float b) {
  const auto cubed = [](float t) { return t > 6.0F / 29 ? t * t * t : 108.0F / 841 * (t - 4.0F / 29); };
  const float y = (lightness + 16) / 116;
  return srgb_of_xyz({0.9642F * cubed(y + a / 500), cubed(y), 0.8249F * cubed(y - b / 200)});
}

}  // namespace offstage::image

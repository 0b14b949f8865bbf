#include "nodes/particles/particle_blend.hpp"

#include <algorithm>
#include <array>

namespace offstage::nodes {

using draw::Factor;

std::optional<Factor> factor_numbered(double number) {
  constexpr std::array<double, 11> numbers{0, 1, 768, 769, 770, 771, 772, 773, 774, 775, 776};
  const auto* found = std::ranges::find(numbers, number);
  if (found == numbers.end()) return std::nullopt;
  return static_cast<Factor>(found - numbers.begin());
}

ParticleBlend ParticleBlend::of(Factor src, Factor dst) {
  if (draw::Blend{src, dst} == draw::Blend::normal()) return {};
  const bool reads_color = dst == Factor::src_color || dst == Factor::one_minus_src_color;
  if (src == Factor::src_alpha && !reads_color) return {.blend = {Factor::one, dst}, .weighs_picture = true};
  return {.blend = {src, dst}, .straight_colors = true};
}

Color ParticleBlend::vertex_color(const Color& color) const {
  if (!straight_colors) return color;
  const double alpha = std::max(color.alpha, 1e-6);
  return {color.red / alpha, color.green / alpha, color.blue / alpha, alpha};
}

image::Bitmap weighed(const image::Pixels& picture) {
  image::Bitmap result(picture.bitmap.size());
  std::ranges::transform(picture.bitmap.pixels(), result.pixels().begin(), [](image::Rgba8 pixel) {
    const auto weigh = [&](std::uint8_t level) { return static_cast<std::uint8_t>((level * pixel.alpha + 127) / 255); };
    return image::Rgba8{weigh(pixel.red), weigh(pixel.green), weigh(pixel.blue), pixel.alpha};
  });
  return result;
}

}  // namespace offstage::nodes

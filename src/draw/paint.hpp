#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "geometry/color.hpp"
#include "geometry/vec2.hpp"

namespace offstage::draw {

/// Colours are mixed premultiplied, as in CSS. Points are in the item's space.
struct Gradient {
  enum class Kind : std::uint8_t { linear, radial, conic };
  /// What lies before offset 0 and after offset 1.
  enum class Spread : std::uint8_t { clamp, repeat, mirror };
  struct Stop {
    double offset = 0;
    Color color;
  };

  Kind kind = Kind::linear;
  Vec2 from;  ///< The centre of a radial or conic gradient.
  Vec2 to;  ///< Any point on the rim; a conic gradient starts there, and turns from +x to +y. Never the same as `from`.
  std::vector<Stop> stops;  ///< At least one, by rising offset from 0 to 1. Two at one offset make a hard edge.
  Spread spread = Spread::clamp;
};

using Paint = std::variant<Color, std::shared_ptr<const Gradient>>;

inline bool is_opaque(const Paint& paint) {
  if (const auto* color = std::get_if<Color>(&paint)) return color->alpha >= 1;
  return std::ranges::all_of(std::get<std::shared_ptr<const Gradient>>(paint)->stops,
                             [](const Gradient::Stop& stop) { return stop.color.alpha >= 1; });
}

enum class Factor : std::uint8_t {
  zero,
  one,
  src_color,
  one_minus_src_color,
  src_alpha,
  one_minus_src_alpha,
  dst_alpha,
  one_minus_dst_alpha,
  dst_color,
  one_minus_dst_color,
  src_alpha_saturate,
};

/// CSS's modes, which no pair of factors gives. `max` takes the greater of each channel, and is the renderer's own.
enum class BlendMode : std::uint8_t {
  factors,
  multiply,
  overlay,
  darken,
  lighten,
  color_dodge,
  color_burn,
  hard_light,
  soft_light,
  difference,
  exclusion,
  hue,
  saturation,
  color,
  luminosity,
  max,
};

/// source × src + destination × dst on premultiplied colour and on alpha. It changes a pixel only as far as the item
/// covers it: a sprite covers its whole rectangle, and a layer the pixels that its items cover or its passes reach.
struct Blend {
  Factor src = Factor::one;
  Factor dst = Factor::one_minus_src_alpha;
  BlendMode mode = BlendMode::factors;  ///< With any other, the factors are not used.

  static constexpr Blend normal() { return {}; }
  static constexpr Blend add() { return {Factor::one, Factor::one}; }
  static constexpr Blend multiply() { return {.mode = BlendMode::multiply}; }
  static constexpr Blend screen() { return {Factor::one, Factor::one_minus_src_color}; }
  static constexpr Blend erase() { return {Factor::zero, Factor::one_minus_src_alpha}; }
  static constexpr Blend replace() { return {Factor::one, Factor::zero}; }

  friend constexpr bool operator==(Blend, Blend) = default;
};

}  // namespace offstage::draw

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "draw/source.hpp"
#include "geometry/color.hpp"
#include "render/polygon.hpp"
#include "render/surface.hpp"

// All that is drawn is a patch: a Fill, which gives each pixel a colour, seen through a Cover, which gives it a share.
// Both are in the pixels of the surface that is drawn into.
namespace offstage::render {

using Float2 = std::array<float, 2>;
using Float4 = std::array<float, 4>;

/// An edge further off than this, in pixels, is nowhere near any surface.
inline constexpr double far_edge = 1e7;

inline Float2 narrowed(Vec2 v) {
  constexpr double largest = 1e15;  // Its square is still a float.
  return {static_cast<float>(std::clamp(v.x, -largest, largest)),
          static_cast<float>(std::clamp(v.y, -largest, largest))};
}

inline Float4 premultiplied(const Color& color) {
  return {static_cast<float>(color.red * color.alpha), static_cast<float>(color.green * color.alpha),
          static_cast<float>(color.blue * color.alpha), static_cast<float>(color.alpha)};
}

/// The parts of shaders/patch.frag. A program holds only those that its draw needs.
using Features = std::uint32_t;
namespace feature {
inline constexpr Features two_stops = 1 << 0;
inline constexpr Features many_stops = 1 << 1;
inline constexpr Features radial = 1 << 2;
inline constexpr Features picture = 1 << 3;
inline constexpr Features spread = 1 << 4;
inline constexpr Features color_matrix = 1 << 5;
inline constexpr Features lookup = 1 << 6;
inline constexpr Features displaced = 1 << 7;
inline constexpr Features gaussian = 1 << 8;
inline constexpr Features edge_ramp = 1 << 9;
inline constexpr Features round_box = 1 << 10;
inline constexpr Features mask = 1 << 11;
inline constexpr Features mix = 1 << 12;
/// Divides by the coverage, which the fill holds already, and covers the whole outline.
inline constexpr Features uncover = 1 << 13;
inline constexpr Features to_levels = 1 << 14;
inline constexpr Features to_halves = 1 << 15;
/// White, whatever the patch's own colour.
inline constexpr Features white = 1 << 16;
}  // namespace feature

struct Sampler {
  const Texture* texture = nullptr;
  draw::Filter filter = draw::Filter::linear;
  draw::Wrap wrap = draw::Wrap::clamp;

  friend bool operator==(const Sampler&, const Sampler&) = default;
};

/// The part of a fill that patches must share to be drawn together.
struct Shading {
  Sampler source;
  Sampler displacement;
  std::array<Float4, 5> values{};  ///< A pass's numbers: see shaders/patch.frag.

  friend bool operator==(const Shading&, const Shading&) = default;
};

struct Fill {
  /// Colours that differ between the corners of a triangle.
  struct Corners {
    Affine to_weights;  ///< To the shares of the second and third corners.
    std::array<Float4, 3> colors;
  };

  Features features = 0;
  Shading shading;
  Float4 color{1, 1, 1, 1};  ///< Multiplies a picture; the first of two stops.
  Affine to_uv;              ///< Into the source texture, from 0 to 1, or into a gradient's own space.
  Float4 region{};           ///< Where a picture's lookups are held; the second of two stops.
  Float2 spread{};           ///< How far a picture's four lookups lie from uv; the scale and offset of two stops.
  const Corners* corners = nullptr;
  bool opaque = false;
  /// Set where the fill is only a texture's own texels: what takes a pixel to its texel, and which texels there are.
  struct Verbatim {
    Vec2 shift;
    PixelRect texels;
  };
  std::optional<Verbatim> verbatim;
  /// Set where lookups are clamped to some of a texture's texels: which, and what takes a pixel to them, counted from
  /// their corner.
  struct Clamped {
    PixelRect region;
    Affine to_region;
  };
  std::optional<Clamped> clamped;
  std::span<const Float4> stops;  ///< With `many_stops`, the texels of the source.

  static Fill solid(const Color& color) { return {.color = premultiplied(color), .opaque = color.alpha >= 1}; }
};

struct Cover {
  /// A byte for each pixel, in rows with no padding.
  struct Levels {
    const std::uint8_t* bytes = nullptr;
    PixelSize size;
    Digest key;
  };

  Features features = 0;  ///< With none, every pixel whose centre is in the outline is wholly covered.
  Polygon outline;
  bool rectangular = false;          ///< The outline is a rectangle of whole pixels.
  bool uncut = false;                ///< The outline holds all that the edges cover of a rectangle of whole pixels.
  std::array<HalfPlane, 4> edges{};  ///< A box's left, top, right and bottom, with distances in pixels.
  Vec2 radii;                        ///< In the same distances.
  const Texture* mask = nullptr;     ///< Its red.
  std::optional<Levels> levels;      ///< A mask that is in no texture yet.
  Vec2 mask_shift;                   ///< From a pixel to its texel.

  /// The share that counts is `bias + gain * coverage`.
  float bias = 0;
  float gain = 1;
  bool in_fill = false;  ///< The fill has been multiplied by this coverage already, as a layer has.

  static Cover of(const PixelRect& area) { return {.outline = Polygon(area.rect()), .rectangular = true}; }

  /// The rest of `area`. A mask must span it.
  Cover inverse(const PixelRect& area) const {
    Cover rest = *this;
    rest.outline = Polygon(area.rect());
    rest.bias = 1 - bias;
    rest.gain = -gain;
    rest.in_fill = false;
    return rest;
  }

  bool whole() const { return (features == 0 || (features & feature::uncover) != 0) && bias + gain == 1; }

  /// All of the outline, with the fill at its full strength.
  Cover solid() const {
    if (!in_fill) return {.outline = outline};
    Cover all = *this;
    all.features |= feature::uncover;
    return all;
  }
};

}  // namespace offstage::render

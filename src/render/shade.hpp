#pragma once

#include <array>
#include <memory>
#include <optional>
#include <variant>

#include "draw/paint.hpp"
#include "draw/pass.hpp"
#include "draw/source.hpp"
#include "geometry/homography.hpp"
#include "render/surface.hpp"

// A shade gives each pixel a premultiplied colour. Its maps start from the pixels of the surface that is drawn into,
// whose centres lie at the halves.
namespace offstage::render {

inline constexpr Float4 no_tint{1, 1, 1, 1};

inline Float4 premultiplied(const Color& color) {
  return {static_cast<float>(color.red * color.alpha), static_cast<float>(color.green * color.alpha),
          static_cast<float>(color.blue * color.alpha), static_cast<float>(color.alpha)};
}

struct Solid {
  Float4 color{};
};

struct Ramp {
  /// Added to a place along the gradient, so that rounding does not choose a side of a hard edge.
  static constexpr float nudge = 1e-6F;

  std::shared_ptr<const draw::Gradient> gradient;  ///< With two stops or more.
  Affine to_unit;                                  ///< To where `from` is the origin and `to` is (1, 0).
  Float4 tint = no_tint;
};

/// Part of a texture. Places among its texels are rounded to 256ths of one.
struct Sampled {
  std::shared_ptr<const Texture> texture;
  PixelRect region;  ///< Unless lookups are clamped, the whole texture.
  Affine to_texels;  ///< From the region's corner.
  draw::Filter filter = draw::Filter::linear;
  draw::Wrap wrap = draw::Wrap::clamp;
  Vec2 spread;  ///< If it is not zero, a pixel is the mean of four lookups, this many texels to each side.
  Float4 tint = no_tint;
  bool opaque = false;  ///< Every lookup is, before the tint.
};

/// Colours that differ between the corners of a triangle, times a source if there is one.
struct Gouraud {
  Affine to_weights;  ///< To the weights of the second and third corners.
  std::array<Float4, 3> colors;
  std::optional<Sampled> source;
};

struct Recolored {
  Sampled source;
  draw::ColorMatrix matrix;
};

/// A draw::Lookup. The source's own map is not used: uv spans its texture.
struct Warped {
  Sampled source;
  Affine to_box;  ///< To where the box is the unit square.
  Vec2 margin;    ///< A pixel's own uv is held this far inside that.
  Affine uv;
  Vec2 swing;   ///< The wave's, in uv.
  Vec2 cycles;  ///< Of the wave, in a unit of uv.
  double phase = 0;
  std::shared_ptr<const Texture> map;  ///< It may be null.
  Vec2 amount;                         ///< The map's, in uv.
};

/// The mean of `taps` × `taps` lookups in each pixel. The source's own map is not used.
struct Projected {
  Sampled source;
  Homography to_texels;
  int taps = 1;
};

using Shade = std::variant<Solid, Ramp, Sampled, Gouraud, Recolored, Warped, Projected>;

bool is_opaque(const Shade& shade);

/// `to_item` takes a pixel into the space of the paint's points.
Shade shade_of(const draw::Paint& paint, const Affine& to_item, const Color& tint);

/// Sets the map, which reduces by at most 2, with the filter and the spread that it calls for.
Sampled mapped(Sampled source, const Affine& to_texels);

/// Shows a surface that is not empty, clamped to its area. `to_source` takes a pixel to one of the surface's.
Sampled sampled(const Surface& source, const Affine& to_source = {}, const Color& tint = Color::white());

/// The spread that makes a lookup span a pixel that is `step` texels across.
Vec2 spread_for(Vec2 step);

/// `to_uv`, less the whole tiles that lie before `near`, which floats could not hold.
Affine near_first_tile(Affine to_uv, draw::Wrap wrap, Vec2 near);

}  // namespace offstage::render

#pragma once

#include <array>
#include <optional>

#include "base/simd.hpp"
#include "geometry/affine.hpp"
#include "geometry/color.hpp"
#include "image/bitmap.hpp"

namespace offstage::image {

/// A picture to be laid on pixels. Lookups are clamped to `region`.
struct Stamp {
  /// One side of a line. A pixel is covered by `dot(normal, centre) + offset + 0.5`, from 0 to 1.
  struct Edge {
    Vec2 normal;
    double offset = 0;
  };

  const Bitmap* picture = nullptr;
  PixelRect region;
  Affine to_texels;  ///< From a pixel to the region's own, counted from its corner.
  bool nearest = false;
  Vec2 spread;  ///< Unless it is zero, a pixel is the mean of four lookups that lie this many texels to each side.
  std::array<float, 4> tint{1, 1, 1, 1};  ///< Premultiplied, from 0 to 1.
  bool adds = false;                      ///< Otherwise it goes over what is there.

  PixelRect area;                            ///< The pixels that it may change.
  std::optional<std::array<Edge, 4>> edges;  ///< Left, top, right and bottom. Without them, it covers all its area.
};

/// Lays what falls in `part`. `pixels` are those of `window`, which holds that. How a target is divided changes no
/// byte.
void apply_stamp(const Stamp& stamp, const PixelRect& part, Bitmap& pixels, const PixelRect& window,
                 Simd simd = best_simd());

}  // namespace offstage::image

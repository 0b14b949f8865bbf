#pragma once

#include <functional>

#include "base/digest.hpp"
#include "geometry/affine.hpp"
#include "geometry/color.hpp"
#include "image/picture.hpp"

namespace offstage::draw {

/// Tiles that are listed only where they are seen, so that a large map costs no more than a small one.
/// It never changes, and any thread may ask it.
class Mosaic {
 public:
  struct Tile {
    const image::SharedPicture& picture;  ///< No side is longer than limits::side.
    PixelRect region;
    Affine transform;  ///< From the region's pixels, counted from its corner, to the mosaic's space.
    Color tint;
  };
  using Visitor = std::function<void(const Tile&)>;

  Mosaic() = default;
  Mosaic(const Mosaic&) = delete;
  Mosaic& operator=(const Mosaic&) = delete;
  virtual ~Mosaic() = default;

  /// Equal digests mean equal tiles.
  virtual Digest digest() const = 0;
  /// The most pixels that a tile has along a unit of the mosaic's space. At least 1.
  virtual int density() const = 0;
  /// About how many cells `visit` looks at.
  virtual double cells_near(const Rect& window) const = 0;
  /// From back to front, every tile that touches `window`, and perhaps a few more.
  virtual void visit(const Rect& window, const Visitor& visitor) const = 0;
};

}  // namespace offstage::draw

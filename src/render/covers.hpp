#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "geometry/path.hpp"
#include "raster/letter_scanner.hpp"
#include "render/cache.hpp"
#include "render/patch.hpp"

namespace offstage::render {

/// A transform into a surface's pixels that can be undone.
struct Placement {
  Affine to_pixels;
  Affine to_item;

  /// Nothing if it flattens the plane. One too large for doubles is bad input.
  static std::optional<Placement> of(const Affine& to_pixels);

  /// The left, top, right and bottom edges of a rectangle in the item's space, with distances in pixels.
  std::array<HalfPlane, 4> edges(const Rect& rect) const;
};

/// Turns shapes into covers, cut to `within`. A cover lives until the next is made.
class Covers {
 public:
  Covers();

  void begin_frame() { masks_.begin_frame(); }

  Cover shape(const RoundRect& shape, const Placement& placement, const PixelRect& within);
  /// As `shape`, by the rule for a sprite's edges.
  Cover sprite(const RoundRect& shape, const Placement& placement, const PixelRect& within);
  Cover path(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& to_pixels,
             const PixelRect& within);
  Cover glyphs(const GlyphRun& run, const Affine& to_pixels, const PixelRect& within);

 private:
  /// `rasterise` is given what takes the shape to the mask, and the mask. `key` holds the shape.
  template <class Rasterise>
  Cover masked(Hasher key, const Affine& to_pixels, const PixelRect& area, const Rasterise& rasterise);

  raster::LetterScanner letter_scanner_;
  Cache<std::vector<std::uint8_t>> masks_;
};

}  // namespace offstage::render

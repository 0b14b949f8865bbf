#pragma once

#include <array>
#include <memory>
#include <optional>
#include <variant>

#include "geometry/glyph_run.hpp"
#include "geometry/path.hpp"
#include "render/coverage/polygon.hpp"
#include "render/surface.hpp"

namespace offstage::render {

/// A transform into a surface's pixels that can be undone.
struct PixelMap {
  Affine to_pixels;
  Affine to_item;

  /// Nothing if it flattens the plane. One too large for doubles is bad input.
  static std::optional<PixelMap> of(const Affine& to_pixels);

  /// The left, top, right and bottom edges of a rectangle in the item's space, with distances in pixels.
  std::array<HalfPlane, 4> edges(const Rect& rect) const;
};

/// How far each pixel of a surface is covered.
struct Coverage {
  struct Whole {};
  /// Coverage falls evenly over the pixel across each edge, which is exact for an upright box.
  struct BoxEdges {
    std::array<HalfPlane, 4> edges;  ///< As PixelMap gives them.
  };
  struct Outline {
    std::shared_ptr<const Path> path;
    std::variant<FillRule, Pen> style;
    Affine to_pixels;
  };
  /// Those that a raster::GlyphCache takes.
  struct Glyphs {
    std::shared_ptr<const GlyphRun> run;
    std::optional<GlyphStroke> stroke;
    Affine to_pixels;
  };
  /// The alpha of a texture that lies on the area. The shade has been multiplied by it already, as a layer has.
  struct Silhouette {
    std::shared_ptr<const Texture> texture;
  };

  PixelRect area;  ///< Nothing beyond it is covered.
  std::variant<Whole, BoxEdges, Outline, Glyphs, Silhouette> shape;
  std::optional<Polygon> cut;  ///< Nor is a pixel whose centre lies outside this. One on a left or top edge is inside.
  bool inverted = false;       ///< It is the rest of the area that is covered.
  float gain = 1;

  bool is_whole() const { return std::holds_alternative<Whole>(shape) && !inverted && gain == 1; }
};

// These are cut to `within`.
Coverage coverage_of(const RoundRect& shape, const PixelMap& map, const PixelRect& within);
/// By the rule for a sprite's edges.
Coverage coverage_of_sprite(const RoundRect& shape, const PixelMap& map, const PixelRect& within);
Coverage coverage_of(std::shared_ptr<const Path> path, std::variant<FillRule, Pen> style, const Affine& to_pixels,
                     const PixelRect& within);
Coverage coverage_of(std::shared_ptr<const GlyphRun> run, std::optional<GlyphStroke> stroke, const Affine& to_pixels,
                     const PixelRect& within);

}  // namespace offstage::render

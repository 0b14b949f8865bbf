#pragma once

#include <variant>

#include "geometry/path.hpp"
#include "raster/contour.hpp"
#include "raster/edge_list.hpp"
#include "raster/polygons.hpp"

namespace offstage::raster {

/// A rectangle outside which the filled or stroked path covers nothing. It is cheap, and not always the least one.
Rect bounds(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& transform);

/// The least such rectangle, were a dashed stroke solid. It costs as much as outlining the stroke.
Rect tight_bounds(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& transform);

/// Flattens, dashes and strokes paths, and keeps its buffers. For one thread at a time.
class Outliner {
 public:
  /// Those of the path within `area`, from its corner. The path may reach any distance beyond. A transform that
  /// flattens the plane covers nothing. A shape past a limit is bad input.
  EdgeList edges(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& to_pixels,
                 const PixelRect& area);

 private:
  Contours contours_;
  Polygons polygons_;
};

}  // namespace offstage::raster

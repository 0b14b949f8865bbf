#pragma once

#include <cstdint>
#include <functional>

#include "geometry/rect.hpp"

namespace offstage::assets {

struct Cell {
  int x = 0;
  int y = 0;
};

/// Where Tiled puts a map's cells, in its pixels.
struct MapGrid {
  enum class Orientation : std::uint8_t { orthogonal, isometric, staggered, hexagonal };
  /// Cells in a line.
  struct Run {
    Cell first;
    Cell step;
    int count = 0;
  };

  Orientation orientation = Orientation::orthogonal;
  PixelSize cells;
  PixelSize tile;
  int hexagon_side = 0;
  bool staggers_columns = false;  ///< If not, rows.
  bool staggers_even = false;
  bool runs_left = false;  ///< The order in which an orthogonal map is drawn, with the next.
  bool runs_up = false;

  /// The bottom-left corner of the cell's box, on which its tile stands.
  Vec2 foot_of(Cell cell) const;
  /// Round the feet of those cells.
  Rect feet_of(const PixelRect& area) const;
  /// Round their boxes.
  Rect bounds_of(const PixelRect& area) const;
  /// An isometric map's objects are placed along its own axes.
  Vec2 place_of_object(Vec2 position) const;

  /// In the order of drawing, the cells of `area` whose feet lie in `feet`, and some beside them.
  void for_each_run(const PixelRect& area, const Rect& feet, const std::function<void(const Run&)>& take) const;
};

}  // namespace offstage::assets

#pragma once

#include <span>
#include <vector>

#include "geometry/path.hpp"

/// Ribbons: what a line of changing length sweeps as it is carried, square on, along a spline.
namespace offstage {

/// The line across a ribbon at one place.
struct Rib {
  Vec2 centre;
  Vec2 arm;          ///< From the centre to one edge.
  double along = 0;  ///< As for `spline_point`.

  Vec2 left() const { return centre - arm; }
  Vec2 right() const { return centre + arm; }
};

/// Ribs so close that straight lines between their ends follow the edges, within a ten-thousandth of a span's size.
/// There is one width for each point, and the width changes smoothly between them with no overshoot. The ribs fan out
/// round a corner. A span from a point to its repeat is left out, so there may be none.
std::vector<Rib> ribbon_ribs(std::span<const Vec2> points, std::span<const double> widths, double tension, bool closed);

/// All that the ribs sweep. Under the nonzero rule it is covered once, however it folds or crosses itself.
Path ribbon_outline(std::span<const Rib> ribs);

}  // namespace offstage

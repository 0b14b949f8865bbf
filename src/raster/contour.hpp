#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/path.hpp"
#include "raster/view.hpp"

namespace offstage::raster {

/// How the pen comes to a station from the one before.
enum class Step : std::uint8_t {
  sweep,   ///< Along a stretch that is as good as straight, or is out of view.
  corner,  ///< Turning on the spot between two segments, with the pen's join.
  pivot,   ///< Turning on the spot inside a curve, which is always round.
};

struct Station {
  Vec2 point;
  Vec2 heading;         ///< The unit tangent. Fills have none.
  double distance = 0;  ///< Along the true curve, from the contour's start. Only dashed and trimmed strokes have it.
  Step step = Step::sweep;
};

/// One contour in straight stretches. It has a station at least. A closed one that is stroked ends as it began, in
/// place and heading.
struct Contour {
  std::vector<Station> stations;
  bool closed = false;
};

/// A path in straight stretches. It keeps its memory from one path to the next.
class Contours {
 public:
  /// Within the view's tolerance wherever that matters to the view, and rough elsewhere. `pen` is null for a fill. The
  /// result lasts until the next call.
  std::span<const Contour> flatten(const Path& path, const Pen* pen, const View& view);

 private:
  std::vector<Contour> contours_;
};

}  // namespace offstage::raster

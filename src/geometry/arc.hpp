#pragma once

#include "geometry/path.hpp"

namespace offstage {

/// A part of an ellipse. Its angles are degrees on the unit circle, from +x towards +y.
struct Arc {
  Affine from_unit_circle;
  double start = 0;
  double sweep = 0;
};

/// Goes on from the arc's start, where `path` already is, and lands exactly on `end`.
void append_arc(Path& path, const Arc& arc, Vec2 end);

}  // namespace offstage

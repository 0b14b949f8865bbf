#pragma once

#include <cstddef>
#include <span>

#include "geometry/path.hpp"

/// Cardinal splines: smooth curves through every one of a list of points. A tension of 0 is Catmull-Rom's curve, and 1
/// gives straight lines. An open spline takes each end point as its own missing neighbour.
namespace offstage {

/// A cubic Bézier curve.
struct Cubic {
  Vec2 from, first_control, second_control, to;

  /// `t` runs from 0 to 1.
  Vec2 at(double t) const;
};

/// The number of stretches from one point to the next.
std::size_t spline_spans(std::size_t points, bool closed);

/// The curve from point `index` to the next, exactly.
Cubic spline_span(std::span<const Vec2> points, double tension, bool closed, std::size_t index);

/// `along` runs from 0 to the number of spans, and is held to that range. There must be at least one point.
Vec2 spline_point(std::span<const Vec2> points, double tension, bool closed, double along);

Path spline_path(std::span<const Vec2> points, double tension, bool closed);

}  // namespace offstage

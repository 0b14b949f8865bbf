#include "geometry/spline.hpp"

#include <algorithm>

namespace offstage {

Vec2 Cubic::at(double t) const {
  const double s = 1 - t;
  return from * (s * s * s) + first_control * (3 * s * s * t) + second_control * (3 * s * t * t) + to * (t * t * t);
}

std::size_t spline_spans(std::size_t points, bool closed) {
  if (points < 2) return 0;
  return closed ? points : points - 1;
}

Cubic spline_span(std::span<const Vec2> points, double tension, bool closed, std::size_t index) {
  const std::size_t count = points.size();
  const auto point = [&](std::size_t i) { return points[closed ? i % count : std::min(i, count - 1)]; };
  const Vec2 before = index > 0 ? point(index - 1) : point(closed ? count - 1 : 0);
  const Vec2 from = point(index);
  const Vec2 to = point(index + 1);
  // The tangent at a point is (1 - tension) / 2 of the chord between its neighbours; a control lies a third along it.
  const double reach = (1 - tension) / 6;
  return {from, from + (to - before) * reach, to - (point(index + 2) - from) * reach, to};
}

Vec2 spline_point(std::span<const Vec2> points, double tension, bool closed, double along) {
  const std::size_t spans = spline_spans(points.size(), closed);
  if (spans == 0 || !(along > 0)) return points.front();
  if (along >= static_cast<double>(spans)) return closed ? points.front() : points.back();
  const auto index = static_cast<std::size_t>(along);
  return spline_span(points, tension, closed, index).at(along - static_cast<double>(index));
}

Path spline_path(std::span<const Vec2> points, double tension, bool closed) {
  Path path;
  if (points.empty()) return path;
  path.move_to(points.front());
  for (std::size_t i = 0; i < spline_spans(points.size(), closed); ++i) {
    const Cubic span = spline_span(points, tension, closed, i);
    path.cubic_to(span.first_control, span.second_control, span.to);
  }
  if (closed) path.close();
  return path;
}

}  // namespace offstage

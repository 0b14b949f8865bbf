#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "animation/animated.hpp"
#include "geometry/rect.hpp"

namespace offstage::nodes {

using PointList = std::vector<Animated<Vec2>>;

inline std::vector<Vec2> points_at(const PointList& list, const Instant& when) {
  std::vector<Vec2> points;
  points.reserve(list.size());
  for (const Animated<Vec2>& point : list) points.push_back(point.at(when));
  return points;
}

/// There is at least one point.
inline Rect bounds_of(std::span<const Vec2> points) {
  Rect bounds = Rect::of(points.front(), {});
  for (const Vec2 point : points) bounds = bounds.including(point);
  return bounds;
}

/// Whether they enclose nothing, however they are joined.
inline bool lie_on_one_line(std::span<const Vec2> points) {
  const auto other = std::ranges::find_if(points, [&](Vec2 point) { return point != points.front(); });
  return std::all_of(other, points.end(),
                     [&](Vec2 point) { return cross(*other - points.front(), point - points.front()) == 0; });
}

inline bool stay_on_one_line(const PointList& list) {
  return std::ranges::all_of(list, &Animated<Vec2>::is_constant) && lie_on_one_line(points_at(list, {}));
}

inline void warn_of_flat_fill(spec::Reader& reader, const spec::Value& shape) {
  reader.warn(shape.place_of("fill"), R"(a straight line has no inside to fill; draw it with a "stroke")");
}

}  // namespace offstage::nodes

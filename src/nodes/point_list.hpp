#pragma once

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

}  // namespace offstage::nodes

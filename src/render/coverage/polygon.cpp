#include "render/coverage/polygon.hpp"

#include <algorithm>

namespace offstage::render {
namespace {

/// Always worked from the inside, so that two polygons that share an edge get the same point.
Vec2 crossing(Vec2 inside, Vec2 outside, const HalfPlane& line) {
  const double depth = line.distance(inside);
  Vec2 point = mix(inside, outside, depth / (depth - line.distance(outside)));
  if (line.normal.y == 0) point.x = -line.offset / line.normal.x;
  if (line.normal.x == 0) point.y = -line.offset / line.normal.y;
  return point;
}

}  // namespace

Polygon::Polygon(const Rect& rect)
    : points_{rect.origin(), Vec2{rect.right, rect.top}, Vec2{rect.right, rect.bottom}, Vec2{rect.left, rect.bottom}},
      count_(rect.empty() ? 0 : 4) {}

void Polygon::cut(const HalfPlane& keep) {
  const auto kept = [&](Vec2 point) { return keep.distance(point) >= 0; };
  if (std::ranges::all_of(points(), kept)) return;
  const Polygon whole = *this;
  count_ = 0;
  const auto add = [&](Vec2 point) {
    if (count_ < max_points) points_[count_++] = point;
  };
  Vec2 previous = whole.points().back();
  for (const Vec2 point : whole.points()) {
    if (kept(point) && !kept(previous)) add(crossing(point, previous, keep));
    if (kept(previous) && !kept(point)) add(crossing(previous, point, keep));
    if (kept(point)) add(point);
    previous = point;
  }
}

void Polygon::cut(const Rect& keep) {
  cut(HalfPlane{{1, 0}, -keep.left});
  cut(HalfPlane{{0, 1}, -keep.top});
  cut(HalfPlane{{-1, 0}, keep.right});
  cut(HalfPlane{{0, -1}, keep.bottom});
}

double Polygon::area() const {
  double twice = 0;
  for (std::size_t i = 2; i < count_; ++i) twice += cross(points_[i - 1] - points_[0], points_[i] - points_[0]);
  return std::abs(twice) / 2;
}

Rect Polygon::bounds() const {
  if (empty()) return {};
  Rect rect = Rect::of(points_[0], {});
  for (const Vec2 point : points()) rect = rect.including(point);
  return rect;
}

}  // namespace offstage::render

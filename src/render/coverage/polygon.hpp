#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "geometry/rect.hpp"

namespace offstage::render {

/// One side of a line: the points at a distance of 0 or more.
struct HalfPlane {
  Vec2 normal;
  double offset = 0;

  constexpr double distance(Vec2 point) const { return dot(normal, point) + offset; }
};

/// A convex polygon. Geometry is cut to its target as one of these, in doubles, before it reaches floats.
class Polygon {
 public:
  Polygon() = default;
  explicit Polygon(const Rect& rect);
  Polygon(Vec2 a, Vec2 b, Vec2 c) : points_{a, b, c}, count_(3) {}

  void cut(const HalfPlane& keep);
  void cut(const Rect& keep);

  std::span<const Vec2> points() const { return {points_.data(), count_}; }
  bool empty() const { return count_ < 3; }
  Rect bounds() const;
  double area() const;

 private:
  /// Each cut adds at most one: a rectangle, cut by a shape's four edges and then by a slice's.
  static constexpr std::size_t max_points = 12;

  std::array<Vec2, max_points> points_;
  std::size_t count_ = 0;
};

}  // namespace offstage::render

#pragma once

#include <optional>

#include "geometry/rect.hpp"
#include "geometry/vec2.hpp"

namespace offstage {

/// (cos, sin), exact at quarter turns so that they keep pixels whole.
Vec2 direction(double degrees);

/// Maps p to x_axis * p.x + y_axis * p.y + origin. In `a * b`, b applies first.
struct Affine {
  Vec2 x_axis{1, 0};
  Vec2 y_axis{0, 1};
  Vec2 origin;

  static constexpr Affine translation(Vec2 by) { return {.origin = by}; }
  static constexpr Affine scaling(Vec2 by) { return {{by.x, 0}, {0, by.y}, {}}; }
  /// Turns +x towards +y: clockwise on screen where y is down.
  static Affine rotation(double degrees);
  /// Takes the unit square to `rect`.
  static constexpr Affine onto(const Rect& rect) { return {{rect.width(), 0}, {0, rect.height()}, rect.origin()}; }

  constexpr Vec2 offset(Vec2 v) const { return x_axis * v.x + y_axis * v.y; }
  constexpr Vec2 point(Vec2 p) const { return offset(p) + origin; }
  /// The least rectangle round the mapped one.
  Rect bounds(const Rect& rect) const;

  constexpr double determinant() const { return cross(x_axis, y_axis); }
  /// Nothing if it flattens the plane, or holds a number that is not finite.
  std::optional<Affine> inverse() const;
  /// Whether upright rectangles stay upright, as under quarter turns and mirrors.
  constexpr bool keeps_axes() const { return (x_axis.y == 0 && y_axis.x == 0) || (x_axis.x == 0 && y_axis.y == 0); }

  friend constexpr Affine operator*(const Affine& a, const Affine& b) {
    return {a.offset(b.x_axis), a.offset(b.y_axis), a.point(b.origin)};
  }
  friend constexpr bool operator==(const Affine&, const Affine&) = default;
};

}  // namespace offstage

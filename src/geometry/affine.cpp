#include "geometry/affine.hpp"

#include <numbers>

#include "base/math.hpp"

namespace offstage {

Vec2 direction(double degrees) {
  const double turned = std::abs(degrees) <= 180 ? degrees : std::remainder(degrees, 360);
  if (turned == 0) return {1, 0};
  if (std::abs(turned) == 90) return {0, turned / 90};
  if (std::abs(turned) == 180) return {-1, 0};
  const auto [sin, cos] = math::sin_cos(turned * std::numbers::pi / 180);
  return {cos, sin};
}

Affine Affine::rotation(double degrees) {
  const Vec2 along = direction(degrees);
  return {along, {-along.y, along.x}, {}};
}

Rect Affine::bounds(const Rect& rect) const {
  return Rect::of(point(rect.origin()), {})
      .including(point({rect.right, rect.top}))
      .including(point({rect.left, rect.bottom}))
      .including(point({rect.right, rect.bottom}));
}

std::optional<Affine> Affine::inverse() const {
  const double area = determinant();
  if (!std::isnormal(area) || !std::isfinite(origin.x + origin.y)) return std::nullopt;
  Affine undo{Vec2{y_axis.y, -x_axis.y} / area, Vec2{-y_axis.x, x_axis.x} / area, {}};
  undo.origin = -undo.offset(origin);
  return undo;
}

}  // namespace offstage

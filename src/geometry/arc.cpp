#include "geometry/arc.hpp"

#include <algorithm>
#include <numbers>

#include "base/math.hpp"

namespace offstage {
namespace {

/// One cubic misses a quarter circle by 0.027% of its radius, and the miss shrinks with the sixth power of the angle.
/// The scale at which a path will be drawn is unknown, so even a small arc is good to a billionth of its radius.
double cubics_per_quarter(double radius) {
  constexpr double miss_of_one = 2.7e-4;
  constexpr double allowed_miss = 1e-3;
  return std::clamp(math::pow(radius * miss_of_one / allowed_miss, 1.0 / 6), 8.0, 128.0);
}

}  // namespace

void append_arc(Path& path, const Arc& arc, Vec2 end) {
  const Affine& place = arc.from_unit_circle;
  const double radius = std::max(length(place.x_axis), length(place.y_axis));
  const int count = std::max(1, static_cast<int>(std::ceil(cubics_per_quarter(radius) * std::abs(arc.sweep) / 90)));
  const double handle = 4.0 / 3 * math::tan(arc.sweep / count * std::numbers::pi / 180 / 4);
  const auto handle_at = [&](Vec2 on_circle) { return place.offset(Vec2{-on_circle.y, on_circle.x} * handle); };

  Vec2 from = direction(arc.start);
  for (int i = 1; i <= count; ++i) {
    const Vec2 to = direction(arc.start + arc.sweep * i / count);
    const Vec2 point = i == count ? end : place.point(to);
    path.cubic_to(path.points().back() + handle_at(from), point - handle_at(to), point);
    from = to;
  }
}

}  // namespace offstage

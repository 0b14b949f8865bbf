#include "geometry/path.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "geometry/arc.hpp"

namespace offstage {
namespace {

/// Where one coordinate of a cubic stops rising or falling. Those that are not between 0 and 1 do not count.
std::array<double, 2> turning_times(double p0, double p1, double p2, double p3) {
  const double a = p3 - p0 + 3 * (p1 - p2);
  const double b = p0 - 2 * p1 + p2;
  const double c = p1 - p0;
  const double discriminant = b * b - a * c;
  if (discriminant < 0) return {};
  // This form of the roots stays accurate as `a` nears 0, which it is for a quadratic.
  const double q = -(b + std::copysign(std::sqrt(discriminant), b));
  return {a != 0 ? q / a : 0, q != 0 ? c / q : 0};
}

Rect including_cubic(Rect box, const std::array<Vec2, 4>& p) {
  for (const auto axis : {&Vec2::x, &Vec2::y}) {
    for (const double t : turning_times(p[0].*axis, p[1].*axis, p[2].*axis, p[3].*axis)) {
      if (t <= 0 || t >= 1) continue;
      const Vec2 middle = mix(p[1], p[2], t);
      box = box.including(mix(mix(mix(p[0], p[1], t), middle, t), mix(middle, mix(p[2], p[3], t), t), t));
    }
  }
  return box.including(p[3]);
}

constexpr std::size_t points_of(Path::Verb verb) {
  if (verb == Path::Verb::close) return 0;
  return verb == Path::Verb::cubic ? 3 : 1;
}

/// Makes sure that a contour is open: at `fallback` in an empty path, and after a close where that contour began.
void open_contour(Path& path, Vec2 fallback) {
  if (path.empty()) {
    path.move_to(fallback);
  } else if (path.verbs().back() == Path::Verb::close) {
    std::size_t start = path.points().size();
    for (auto verb = path.verbs().rbegin(); *verb != Path::Verb::move; ++verb) start -= points_of(*verb);
    path.move_to(path.points()[start - 1]);
  }
}

}  // namespace

Path Path::of(const RoundRect& shape) {
  const Rect& box = shape.rect;
  const Vec2 half = box.size() / 2;
  std::array<Vec2, 4> radii = shape.radii.each;
  if (std::ranges::count(radii, radii[0]) == 4)
    radii.fill({std::min(radii[0].x, half.x), std::min(radii[0].y, half.y)});
  for (Vec2& radius : radii) radius = radius.x > 0 && radius.y > 0 ? radius : Vec2{};
  const std::array<Vec2, 4> centers{Vec2{box.right - radii[1].x, box.top + radii[1].y},
                                    Vec2{box.right, box.bottom} - radii[2],
                                    Vec2{box.left + radii[3].x, box.bottom - radii[3].y}, box.origin() + radii[0]};
  const auto is_half = [&](Vec2 radius) {
    return std::abs(half.x - radius.x) <= half.x * 1e-12 && std::abs(half.y - radius.y) <= half.y * 1e-12;
  };
  // Dashes count from the start: an ellipse's rightmost point, or the left end of a box's top side.
  const bool ellipse = radii[0] != Vec2{} && std::ranges::all_of(radii, is_half);
  const std::size_t first = ellipse ? 1 : 0;
  Path path;
  path.move_to(ellipse ? centers[0] + Vec2{radii[1].x, 0} : centers[3] - Vec2{0, radii[0].y});
  for (std::size_t i = first; i < first + centers.size(); ++i) {
    const Vec2 radius = radii[(i + 1) % 4];
    if (radius == Vec2{}) {
      if (i < 3) path.line_to(centers[i]);
      continue;
    }
    const Arc arc{Affine::onto(Rect::of(centers[i % 4], radius)), 90 * static_cast<double>(i) - 90, 90};
    if (!ellipse) path.line_to(arc.from_unit_circle.point(direction(arc.start)));
    append_arc(path, arc, arc.from_unit_circle.point(direction(arc.start + arc.sweep)));
  }
  path.close();
  return path;
}

void Path::move_to(Vec2 point) {
  verbs_.push_back(Verb::move);
  points_.push_back(point);
}

void Path::line_to(Vec2 point) {
  open_contour(*this, point);
  verbs_.push_back(Verb::line);
  points_.push_back(point);
}

void Path::cubic_to(Vec2 first_control, Vec2 second_control, Vec2 point) {
  open_contour(*this, first_control);
  verbs_.push_back(Verb::cubic);
  points_.insert(points_.end(), {first_control, second_control, point});
}

void Path::close() {
  if (!empty() && verbs_.back() != Verb::close) verbs_.push_back(Verb::close);
}

void Path::append(const Path& other, const Affine& transform) {
  // By index, since `other` may be this path.
  const std::size_t verb_count = other.verbs_.size();
  const std::size_t point_count = other.points_.size();
  for (std::size_t i = 0; i < verb_count; ++i) verbs_.push_back(other.verbs_[i]);
  for (std::size_t i = 0; i < point_count; ++i) points_.push_back(transform.point(other.points_[i]));
}

Rect Path::bounds(const Affine& transform) const {
  if (empty()) return {};
  const auto point = [&](std::size_t index) { return transform.point(points_[index]); };
  std::optional<Rect> box;
  std::size_t next = 0;
  for (const Verb verb : verbs_) {
    // A move counts only once something is drawn from it.
    if (verb != Verb::move) {
      const Vec2 from = point(next - 1);
      box = box ? box->including(from) : Rect::of(from, {});
      if (verb == Verb::line) box = box->including(point(next));
      if (verb == Verb::cubic) box = including_cubic(*box, {from, point(next), point(next + 1), point(next + 2)});
    }
    next += points_of(verb);
  }
  return box.value_or(Rect::of(point(0), {}));
}

}  // namespace offstage

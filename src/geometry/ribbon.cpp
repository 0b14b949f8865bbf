#include "geometry/ribbon.hpp"

#include <algorithm>
#include <array>

#include "base/math.hpp"
#include "geometry/spline.hpp"

namespace offstage {
namespace {

constexpr double ribbon_tolerance = 1e-4;
/// Squares of much smaller lengths underflow, and no piece of the curve would then seem straight.
constexpr double shortest_stretch = 1e-100;
/// Radians from one rib to the next in a fan.
constexpr double fan_step = 0.04;

/// A span of the spline, and the width along it as the x of a second curve.
struct Stretch {
  Cubic curve;
  Cubic width;
  double start = 0;

  Vec2 heading(double t) const {
    const Vec2 first = curve.first_control - curve.from;
    const Vec2 middle = curve.second_control - curve.first_control;
    const Vec2 last = curve.to - curve.second_control;
    // Where the curve comes to rest, the next differences give its direction.
    for (const Vec2 way : {mix(mix(first, middle, t), mix(middle, last, t), t), middle, curve.to - curve.from}) {
      if (const double size = length(way); size > 0) return way / size;
    }
    return {1, 0};
  }

  double size() const {
    return length(curve.first_control - curve.from) + length(curve.second_control - curve.first_control) +
           length(curve.to - curve.second_control) + std::max(width.from.x, width.to.x);
  }
};

/// As `spline_span`, but level at a greatest or least width, and never so steep as to pass the next one.
Cubic width_span(std::span<const double> widths, double tension, bool closed, std::size_t index) {
  const std::size_t count = widths.size();
  const auto lead = [&](std::size_t i) {
    const bool first = i == 0 && !closed;
    const bool last = i + 1 == count && !closed;
    const double in = first ? 0 : widths[i] - widths[(i + count - 1) % count];
    const double out = last ? 0 : widths[(i + 1) % count] - widths[i];
    if (!first && !last && in * out <= 0) return 0.0;
    const double max = first || last ? std::abs(in + out) : std::min(std::abs(in), std::abs(out));
    return std::copysign(std::clamp(std::abs(in + out) * (1 - tension) / 6, 0.0, max), in + out);
  };
  const std::size_t next = (index + 1) % count;
  return {{widths[index]}, {widths[index] + lead(index)}, {widths[next] - lead(next)}, {widths[next]}};
}

double distance_to_segment(Vec2 point, Vec2 from, Vec2 to) {
  const Vec2 chord = to - from;
  const double square = dot(chord, chord);
  return length(point - mix(from, to, square > 0 ? std::clamp(dot(point - from, chord) / square, 0.0, 1.0) : 0));
}

class RibMaker {
 public:
  void add(const Stretch& stretch) {
    turn_to(stretch, 0);
    tolerance_ = stretch.size() * ribbon_tolerance;
    divide(stretch, 0, 1, 0);
  }

  /// Adds the rib at `t`, after a fan if it points another way than the last.
  void turn_to(const Stretch& stretch, double t) {
    const Vec2 heading = stretch.heading(t);
    const Rib rib = rib_of(stretch, t);
    const double angle = ribs_.empty() ? 0 : math::atan2(cross(heading_, heading), dot(heading_, heading));
    const int steps = static_cast<int>(std::ceil(std::abs(angle) / fan_step));
    const double reach = length(rib.arm);
    for (int step = 0; step < steps && steps > 1; ++step) {
      const double turned = angle * step / steps;
      const Vec2 arm = Vec2{-heading_.y, heading_.x} * math::cos(turned) - heading_ * math::sin(turned);
      ribs_.push_back({rib.centre, arm * reach, rib.along});
    }
    // Two spans that meet smoothly share a rib.
    const bool repeats =
        !ribs_.empty() && ribs_.back().centre == rib.centre && length(ribs_.back().arm - rib.arm) <= reach * 1e-9;
    if (!repeats) ribs_.push_back(rib);
    heading_ = heading;
  }

  std::vector<Rib> take() { return std::move(ribs_); }

 private:
  static Rib rib_of(const Stretch& stretch, double t) {
    const Vec2 heading = stretch.heading(t);
    return {stretch.curve.at(t), Vec2{-heading.y, heading.x} * (stretch.width.at(t).x / 2), stretch.start + t};
  }

  bool is_straight(const Stretch& stretch, double from, double to) const {
    if (dot(heading_, stretch.heading(to)) < math::cos(fan_step)) return false;
    const Rib& first = ribs_.back();
    const Rib last = rib_of(stretch, to);
    // Two probes, since the middle of an S lies on its chord.
    return std::ranges::all_of(std::array{1.0 / 3, 2.0 / 3}, [&](double share) {
      const Rib probe = rib_of(stretch, from + (to - from) * share);
      return distance_to_segment(probe.left(), first.left(), last.left()) <= tolerance_ &&
             distance_to_segment(probe.right(), first.right(), last.right()) <= tolerance_;
    });
  }

  void divide(const Stretch& stretch, double from, double to, int depth) {
    constexpr int deepest = 12;  // Reached only at a cusp, which gets a fan.
    if (depth == deepest || is_straight(stretch, from, to)) return turn_to(stretch, to);
    divide(stretch, from, (from + to) / 2, depth + 1);
    divide(stretch, (from + to) / 2, to, depth + 1);
  }

  std::vector<Rib> ribs_;
  Vec2 heading_;  ///< At the last rib.
  double tolerance_ = 0;
};

using Quad = std::array<Vec2, 4>;

double turn_at(const Quad& quad, std::size_t corner) {
  return cross(quad[corner] - quad[(corner + 3) % 4], quad[(corner + 1) % 4] - quad[corner]);
}

/// Whether it is two triangles that both wind the positive way, as a ribbon that runs forwards does.
bool is_unfolded(const Quad& quad) {
  return (turn_at(quad, 0) >= 0 && turn_at(quad, 2) >= 0) || (turn_at(quad, 1) >= 0 && turn_at(quad, 3) >= 0);
}

/// The triangle at each corner, wound the positive way. Together they are the quad's hull.
void add_folded(const Quad& quad, Path& path) {
  for (std::size_t corner = 0; corner < quad.size(); ++corner) {
    const double turn = turn_at(quad, corner);
    if (turn == 0) continue;
    path.move_to(quad[corner]);
    path.line_to(quad[(corner + (turn > 0 ? 1 : 3)) % 4]);
    path.line_to(quad[(corner + (turn > 0 ? 3 : 1)) % 4]);
    path.close();
  }
}

/// One contour, out along the left edge and back along the right.
void add_strip(std::span<const Rib> ribs, Path& path) {
  if (ribs.size() < 2) return;
  path.move_to(ribs.front().left());
  for (const Rib& rib : ribs.subspan(1)) path.line_to(rib.left());
  for (std::size_t i = ribs.size(); i-- > 0;) path.line_to(ribs[i].right());
  path.close();
}

}  // namespace

std::vector<Rib> ribbon_ribs(std::span<const Vec2> points, std::span<const double> widths, double tension,
                             bool closed) {
  RibMaker maker;
  std::optional<Stretch> first;
  for (std::size_t i = 0; i < spline_spans(points.size(), closed); ++i) {
    const Stretch stretch{spline_span(points, tension, closed, i), width_span(widths, tension, closed, i),
                          static_cast<double>(i)};
    if (length(stretch.curve.to - stretch.curve.from) < shortest_stretch) continue;
    if (!first) first = stretch;
    maker.add(stretch);
  }
  if (closed && first) {
    first->start = static_cast<double>(points.size());
    maker.turn_to(*first, 0);
  }
  return maker.take();
}

Path ribbon_outline(std::span<const Rib> ribs) {
  // Every piece winds the same way, so no overlap can cancel.
  Path path;
  std::size_t strip = 0;
  for (std::size_t i = 1; i < ribs.size(); ++i) {
    const Quad quad{ribs[i - 1].left(), ribs[i].left(), ribs[i].right(), ribs[i - 1].right()};
    if (is_unfolded(quad)) continue;
    add_strip(ribs.subspan(strip, i - strip), path);
    add_folded(quad, path);
    strip = i;
  }
  add_strip(ribs.subspan(strip), path);
  return path;
}

}  // namespace offstage

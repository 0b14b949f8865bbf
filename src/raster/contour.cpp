#include "raster/contour.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "raster/polygons.hpp"

namespace offstage::raster {
namespace {

Vec2 unit(Vec2 v) { return v * (1 / length(v)); }

struct Cubic {
  std::array<Vec2, 4> p;

  std::pair<Cubic, Cubic> halves() const {
    const Vec2 first = (p[0] + p[1]) / 2;
    const Vec2 between = (p[1] + p[2]) / 2;
    const Vec2 last = (p[2] + p[3]) / 2;
    const Vec2 before = (first + between) / 2;
    const Vec2 after = (between + last) / 2;
    const Vec2 middle = (before + after) / 2;
    return {{{p[0], first, before, middle}}, {{middle, after, last, p[3]}}};
  }

  /// The coefficients of t, t² and t³.
  std::array<Vec2, 3> terms() const {
    return {(p[1] - p[0]) * 3, (p[0] - p[1] * 2 + p[2]) * 3, p[3] - p[0] + (p[1] - p[2]) * 3};
  }

  Rect box() const { return Rect::of(p[0], {}).including(p[1]).including(p[2]).including(p[3]); }

  /// The most by which it can stray from its chord.
  double bulge() const {
    return 0.75 * std::max(length(p[1] - mix(p[0], p[3], 1.0 / 3)), length(p[2] - mix(p[0], p[3], 2.0 / 3)));
  }

  /// Differences under `noise` are rounding, and say nothing of direction. Zero if there is no other.
  Vec2 start_heading(double noise) const {
    for (const Vec2 ahead : {p[1], p[2], p[3]}) {
      if (length(ahead - p[0]) > noise) return unit(ahead - p[0]);
    }
    return {};
  }

  Vec2 end_heading(double noise) const { return -Cubic{{p[3], p[2], p[1], p[0]}}.start_heading(noise); }

  /// The mean of the chord and the control polygon, once they nearly agree (Gravesen).
  double arc_length(int depth = 0) const {
    constexpr int deepest = 16;
    const double chord = length(p[3] - p[0]);
    const double polygon = length(p[1] - p[0]) + length(p[2] - p[1]) + length(p[3] - p[2]);
    if (polygon - chord <= chord * 1e-4 || depth == deepest) return (chord + polygon) / 2;
    const auto [front, back] = halves();
    return front.arc_length(depth + 1) + back.arc_length(depth + 1);
  }
};

/// How many tolerances an even step may bulge, as moving its ends takes most of that back.
constexpr double stepped_slack = 3;
/// A longer curve is halved, which passes over the parts that are out of view.
constexpr double max_steps = 128;

class Flattener {
 public:
  Flattener(const Pen* pen, const View& view, std::vector<Contour>& contours)
      : view_(view),
        radius_(pen != nullptr ? pen->width / 2 : 0),
        dashed_(pen != nullptr && !pen->is_whole()),
        contours_(contours) {
    end_contour();
  }

  std::span<const Contour> run(const Path& path) && {
    const Vec2* next = path.points().data();
    for (const Path::Verb verb : path.verbs()) {
      switch (verb) {
        case Path::Verb::move: begin_contour(*next++); break;
        case Path::Verb::line: line(*next++); break;
        case Path::Verb::cubic:
          curve({{at_, next[0], next[1], next[2]}});
          next += 3;
          break;
        case Path::Verb::close: close(); break;
      }
    }
    end_contour();
    return std::span(contours_).first(count_);
  }

 private:
  /// Lengths under this are lost in rounding where the path now is.
  double noise() const { return std::max(std::abs(at_.x), std::abs(at_.y)) * 1e-13; }

  void begin_contour(Vec2 point) {
    end_contour();
    start_ = at_ = point;
  }

  void end_contour() {
    // A contour of no length still has caps, and they face along x.
    if (drawn_ && contour_->stations.empty()) contour_->stations.push_back({.point = start_, .heading = {1, 0}});
    if (std::exchange(drawn_, false)) ++count_;
    if (count_ == contours_.size()) contours_.emplace_back();
    contour_ = &contours_[count_];
    contour_->stations.clear();
    contour_->closed = false;
  }

  void close() {
    line(start_);
    if (contour_->stations.empty()) return;
    turn_to(contour_->stations.front().heading);
    contour_->closed = true;
  }

  void turn_to(Vec2 heading) {
    if (contour_->stations.empty()) {
      contour_->stations.push_back({.point = at_, .heading = heading});
    } else if (radius_ > 0 && heading != contour_->stations.back().heading) {
      advance({at_, heading, 0, Step::corner});
    }
  }

  /// Here the station's distance counts from the one before.
  void advance(Station station) {
    check_outline_points(++station_count_);
    station.distance += contour_->stations.back().distance;
    if (station.heading == Vec2{}) station.heading = contour_->stations.back().heading;
    contour_->stations.push_back(station);
    at_ = station.point;
  }

  void line(Vec2 to) {
    drawn_ = true;
    const double span = length(to - at_);
    if (span <= noise()) return;
    const Vec2 heading = (to - at_) / span;
    turn_to(heading);
    advance({to, heading, span});
  }

  void curve(const Cubic& cubic) {
    drawn_ = true;
    const Vec2 heading = cubic.start_heading(noise());
    if (heading == Vec2{}) return;
    turn_to(heading);
    // Wang's bound on the even steps that keep a chord near its arc. Stepping bends them nearer still.
    const Vec2 first_bend = cubic.p[0] - cubic.p[1] * 2 + cubic.p[2];
    const Vec2 last_bend = cubic.p[1] - cubic.p[2] * 2 + cubic.p[3];
    const double bend = std::sqrt(std::max(dot(first_bend, first_bend), dot(last_bend, last_bend)));
    const double steps = std::max(2.0, std::ceil(std::sqrt(0.75 * bend / (stepped_slack * view_.tolerance))));
    const bool is_ordinary =
        steps <= max_steps && !dashed_ && radius_ <= view_.tolerance * 1e4 && noise() < view_.tolerance;
    is_ordinary ? step_along(cubic, static_cast<int>(steps)) : subdivide(cubic);
  }

  /// Each point is moved outwards, so that the chords cut off as much as they add, and the area is kept.
  [[gnu::flatten]] void step_along(const Cubic& cubic, int steps) {
    const auto [a, b, c] = cubic.terms();
    const double step = 1.0 / steps;
    const double outwards = step / (6.0 * (steps - 1));
    const auto point_at = [&](double t) { return cubic.p[0] + (a + (b + c * t) * t) * t; };
    const auto speed_at = [&](double t) { return a + (b * 2 + c * (3 * t)) * t; };
    check_outline_points(station_count_ += static_cast<std::size_t>(steps));
    for (int i = 1; i <= steps; ++i) {
      const double t = i * step;
      const Vec2 point = i < steps ? point_at(t) - (b + c * (3 * t)) * outwards : cubic.p[3];
      Vec2 heading;
      if (radius_ > 0) {
        const Vec2 speed = speed_at(t);
        heading = i < steps ? speed * (1 / std::max(length(speed), 1e-300)) : cubic.end_heading(noise());
        const Vec2 turn = heading - contour_->stations.back().heading;
        if (dot(turn, turn) > 0.25 || radius_ * dot(turn, turn) / 8 > stepped_slack * view_.tolerance / 2) {
          const Vec2 end = i < steps ? point_at(t) : cubic.p[3];
          subdivide({{at_, at_ + speed_at(t - step) * (step / 3), end - speed * (step / 3), end}});
          continue;
        }
      }
      contour_->stations.push_back({point, heading});
      at_ = point;
    }
  }

  [[gnu::noinline]] void subdivide(const Cubic& piece) {
    const Rect box = piece.box();
    const double size = std::max(box.width(), box.height());
    // Rounding sets a floor, and so does a pen so wide that its edge would take millions of stretches.
    const double tolerance = std::max({view_.tolerance, noise(), radius_ * 1e-9});
    const Vec2 heading = radius_ > 0 ? piece.end_heading(noise()) : Vec2{};
    const bool straight = piece.bulge() <= tolerance && (radius_ == 0 || turns_little(piece, heading, tolerance));
    if (straight || is_out_of_view(piece, box)) {
      advance({piece.p[3], heading, dashed_ ? piece.arc_length() : 0});
    } else if (size <= std::max(tolerance / 16, noise() * 4)) {
      advance({piece.p[3], heading, size, Step::pivot});
    } else {
      const auto [front, back] = piece.halves();
      subdivide(front);
      subdivide(back);
    }
  }

  /// Whether the pen's edges, too, are as good as straight.
  bool turns_little(const Cubic& piece, Vec2 end_heading, double tolerance) const {
    if (piece.p[3] == piece.p[0]) return false;
    const Vec2 start_heading = contour_->stations.back().heading;
    const Vec2 chord = unit(piece.p[3] - piece.p[0]);
    const double turn = length(chord - start_heading) + length(end_heading - chord);
    return turn < 0.5 && radius_ * turn * turn / 8 <= tolerance;
  }

  bool is_out_of_view(const Cubic& piece, const Rect& box) const {
    // The square cap of a dash reaches furthest.
    if (!view_.sees(box, radius_ * std::numbers::sqrt2)) return true;
    const bool wide = radius_ > view_.tolerance * 1e4;
    return wide && !dashed_ && normals_miss_view(piece);
  }

  /// A pen covers only the curve's normals, so it misses a view that lies wholly ahead of the piece, or wholly behind.
  bool normals_miss_view(const Cubic& piece) const {
    const Rect seen = view_.to_mask.inverse().value_or(Affine{}).bounds(view_.mask);
    const std::array<Vec2, 4> corners{
        seen.origin(), {seen.right, seen.top}, {seen.left, seen.bottom}, {seen.right, seen.bottom}};
    bool ahead = true;
    bool behind = true;
    for (std::size_t i = 1; i < piece.p.size(); ++i) {
      for (const Vec2 control : piece.p) {
        for (const Vec2 corner : corners) {
          const double along = dot(corner - control, piece.p[i] - piece.p[i - 1]);
          ahead = ahead && along >= 0;
          behind = behind && along <= 0;
        }
      }
    }
    return ahead || behind;
  }

  const View& view_;
  double radius_;
  bool dashed_;
  std::vector<Contour>& contours_;
  std::size_t count_ = 0;  ///< Of those that are finished.
  Contour* contour_ = nullptr;
  Vec2 start_;
  Vec2 at_;
  bool drawn_ = false;
  std::size_t station_count_ = 0;
};

}  // namespace

std::span<const Contour> Contours::flatten(const Path& path, const Pen* pen, const View& view) {
  return Flattener(pen, view, contours_).run(path);
}

}  // namespace offstage::raster

#include "raster/contour.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "raster/polygons.hpp"

namespace offstage::raster {
namespace {

Vec2 unit(Vec2 v) { return v / std::hypot(v.x, v.y); }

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

class Flattener {
 public:
  Flattener(const Pen* pen, const View& view)
      : view_(view), radius_(pen != nullptr ? pen->width / 2 : 0), dashed_(pen != nullptr && !pen->dash.empty()) {
    const Rect seen = view.to_mask.inverse().value_or(Affine{}).bounds(view.mask);
    view_corners_ = {seen.origin(), {seen.right, seen.top}, {seen.left, seen.bottom}, {seen.right, seen.bottom}};
  }

  std::vector<Contour> run(const Path& path) && {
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
    return std::move(contours_);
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
    if (drawn_ && contour_.stations.empty()) contour_ = {.stations = {{.point = start_, .heading = {1, 0}}}};
    if (drawn_) contours_.push_back(std::move(contour_));
    contour_ = {};
    drawn_ = false;
  }

  void close() {
    line(start_);
    if (contour_.stations.empty()) return;
    turn_to(contour_.stations.front().heading);
    contour_.closed = true;
  }

  void turn_to(Vec2 heading) {
    if (contour_.stations.empty()) {
      contour_.stations.push_back({.point = at_, .heading = heading});
    } else if (radius_ > 0 && heading != contour_.stations.back().heading) {
      advance({at_, heading, 0, Step::corner});
    }
  }

  /// Here the station's distance counts from the one before.
  void advance(Station station) {
    check_outline_points(++station_count_);
    station.distance += contour_.stations.back().distance;
    if (station.heading == Vec2{}) station.heading = contour_.stations.back().heading;
    contour_.stations.push_back(station);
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
    subdivide(cubic);
  }

  void subdivide(const Cubic& piece) {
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
    const Vec2 start_heading = contour_.stations.back().heading;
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
    bool ahead = true;
    bool behind = true;
    for (std::size_t i = 1; i < piece.p.size(); ++i) {
      for (const Vec2 control : piece.p) {
        for (const Vec2 corner : view_corners_) {
          const double along = dot(corner - control, piece.p[i] - piece.p[i - 1]);
          ahead = ahead && along >= 0;
          behind = behind && along <= 0;
        }
      }
    }
    return ahead || behind;
  }

  View view_;
  double radius_;
  bool dashed_;
  std::array<Vec2, 4> view_corners_;  ///< In the path's space.
  std::vector<Contour> contours_;
  Contour contour_;
  Vec2 start_;
  Vec2 at_;
  bool drawn_ = false;
  std::size_t station_count_ = 0;
};

}  // namespace

std::vector<Contour> flatten(const Path& path, const Pen* pen, const View& view) {
  return Flattener(pen, view).run(path);
}

}  // namespace offstage::raster

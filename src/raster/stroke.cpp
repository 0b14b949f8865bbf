#include "raster/stroke.hpp"

#include <algorithm>
#include <numbers>

namespace offstage::raster {
namespace {

/// A quarter turn from `heading`, such that cross(side_of(heading), heading) is 1.
constexpr Vec2 side_of(Vec2 heading) { return {heading.y, -heading.x}; }

Station reversed(Station station) {
  station.heading = -station.heading;
  return station;
}

/// Walks up one side of a contour and back down the other. Every stretch, join and cap winds the same way.
class Stroker {
 public:
  Stroker(const Pen& pen, const View& view, Polygons& outline)
      : pen_(pen),
        view_(view),
        outline_(outline),
        radius_(pen.width / 2),
        tolerance_(std::max(view.tolerance, radius_ * 1e-13)) {}

  void run(const Contour& contour) {
    const std::vector<Station>& stations = contour.stations;
    outline_.add(edge(stations.front()));
    for (std::size_t i = 1; i < stations.size(); ++i) step(stations[i - 1], stations[i], stations[i].step);
    if (contour.closed) {
      outline_.close();
    } else {
      cap(stations.back());
    }
    outline_.add(edge(reversed(stations.back())));
    for (std::size_t i = stations.size() - 1; i > 0; --i) {
      step(reversed(stations[i]), reversed(stations[i - 1]), stations[i].step);
    }
    if (!contour.closed) cap(reversed(stations.front()));
    outline_.close();
  }

 private:
  Vec2 edge(const Station& station) const { return station.point + side_of(station.heading) * radius_; }

  void step(const Station& from, const Station& to, Step kind) {
    if (kind == Step::sweep) {
      unfold(from, to);
    } else {
      join(from, to, kind == Step::pivot ? LineJoin::round : pen_.join);
    }
    outline_.add(edge(to));
  }

  /// On the inside of a bend tighter than the pen, the normals cross and the part beyond would wind backwards.
  /// Going round that part twice turns it the right way.
  void unfold(const Station& from, const Station& to) {
    const double turn = cross(from.heading, to.heading);
    if (turn >= 0) return;
    const Vec2 chord = to.point - from.point;
    const double along_first = dot(chord, to.heading) / -turn;
    const double along_second = dot(chord, from.heading) / -turn;
    if (std::min(along_first, along_second) < 0 || std::max(along_first, along_second) >= radius_) return;
    const Vec2 crossing = from.point + side_of(from.heading) * along_first;
    for (const Vec2 point : {crossing, edge(to), edge(from), crossing}) outline_.add(point);
  }

  void join(const Station& from, const Station& to, LineJoin style) {
    const double turn = cross(from.heading, to.heading);
    const double alignment = dot(from.heading, to.heading);
    if (alignment > 0 && std::abs(turn) * radius_ <= tolerance_ / 4) return;
    const Vec2 first = side_of(from.heading);
    const Vec2 second = side_of(to.heading);
    if (turn < 0) {
      outline_.add(to.point);  // The inside of the turn.
    } else if (style == LineJoin::round) {
      const Vec2 outwards = alignment > 0 ? first + second : from.heading - to.heading;
      fan(to.point, first, outwards / length(outwards), second);
    } else if (style == LineJoin::miter && (1 + alignment) * pen_.miter_limit * pen_.miter_limit >= 2) {
      outline_.add(to.point + (first + second) * (radius_ / (1 + alignment)));
    }
  }

  void cap(const Station& end) {
    const Vec2 side = side_of(end.heading);
    if (pen_.cap == LineCap::round) {
      fan(end.point, side, end.heading, -side);
    } else if (pen_.cap == LineCap::square) {
      outline_.add(end.point + (end.heading + side) * radius_);
      outline_.add(end.point + (end.heading - side) * radius_);
    }
  }

  /// The points strictly between two directions on the pen's circle, by way of the one in the middle.
  void fan(Vec2 center, Vec2 from, Vec2 middle, Vec2 to) {
    arc_between(center, from, middle);
    outline_.add(center + middle * radius_);
    arc_between(center, middle, to);
  }

  void arc_between(Vec2 center, Vec2 from, Vec2 to) {
    const double bulge = radius_ * dot(to - from, to - from) / 6;  // A little over, up to a quarter turn.
    if (bulge <= tolerance_) return;
    if (!view_.sees(Rect::of(center + from * radius_, {}).including(center + to * radius_), bulge)) return;
    fan(center, from, (from + to) / length(from + to), to);
  }

  const Pen& pen_;
  const View& view_;
  Polygons& outline_;
  double radius_;
  double tolerance_;
};

}  // namespace

double furthest_mark(const Pen& pen) {
  const double at_caps = pen.cap == LineCap::square ? std::numbers::sqrt2 : 1;
  return pen.width / 2 * (pen.join == LineJoin::miter ? std::max(pen.miter_limit, at_caps) : at_caps);
}

void outline_stroke(const Contour& contour, const Pen& pen, const View& view, Polygons& outline) {
  Rect box = Rect::of(contour.stations.front().point, {});
  for (const Station& station : contour.stations) box = box.including(station.point);
  if (view.sees(box, furthest_mark(pen))) Stroker(pen, view, outline).run(contour);
}

}  // namespace offstage::raster

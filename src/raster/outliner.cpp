#include "raster/outliner.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "raster/dash.hpp"
#include "raster/stroke.hpp"

namespace offstage::raster {
namespace {

/// Refuses what would overflow, and with it whatever is not a number.
void check_extent(const Path& path, const Pen* pen, const Affine& to_pixels) {
  const auto check = [](Vec2 pixels) {
    const double extent = std::abs(pixels.x) + std::abs(pixels.y);
    if (extent <= limits::extent) return;
    throw bad_input("the shape reaches {:g} pixels, over the limit of {:g}", extent, limits::extent);
  };
  for (const Vec2 point : path.points()) check(to_pixels.point(point));
  check(reach_of(pen != nullptr ? std::max(pen->width, 1.0) : 1, to_pixels));
}

/// Whether a round pen covers the whole mask from a single point, which its tangled outline would take long to show.
bool floods(const Contour& contour, const Pen& pen, const View& view) {
  const bool is_round = pen.join == LineJoin::round && (contour.closed || pen.cap == LineCap::round);
  if (!is_round || !pen.is_whole()) return false;
  const Rect seen = view.to_mask.inverse().value_or(Affine{}).bounds(view.mask);
  const Vec2 pen_at = contour.stations.front().point;
  const Vec2 furthest{std::max(pen_at.x - seen.left, seen.right - pen_at.x),
                      std::max(pen_at.y - seen.top, seen.bottom - pen_at.y)};
  return length(furthest) <= pen.width / 2;
}

/// How often the points change direction along one axis.
int reversals_in(std::span<const Vec2> points, double Vec2::* axis) {
  int reversals = 0;
  double last_step = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double step = points[i].*axis - points[i - 1].*axis;
    if (step * last_step < 0) ++reversals;
    if (step != 0) last_step = step;
  }
  return reversals;
}

/// One contour with few bends may cross itself, but seldom runs along itself. Cells of a grid, slices of a pie and the
/// line of a dense chart do. So does a stroke, on the inside of each corner.
bool may_tangle(const Path& path, const Pen* pen, std::span<const Contour> contours) {
  constexpr int few = 12;
  if (contours.size() > 1) return true;
  if (pen != nullptr && std::ranges::count(path.verbs(), Path::Verb::line) > few) return true;
  return reversals_in(path.points(), &Vec2::x) + reversals_in(path.points(), &Vec2::y) > few;
}

}  // namespace

Rect bounds(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& transform) {
  if (path.empty()) return {};
  const Pen* const pen = std::get_if<Pen>(&style);
  const Rect box = path.bounds(transform);
  return pen != nullptr ? box.grown(reach_of(furthest_mark(*pen), transform)) : box;
}

Rect tight_bounds(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& transform) {
  const Rect loose = bounds(path, style, transform);
  const Pen* const pen = std::get_if<Pen>(&style);
  if (pen == nullptr || loose.empty() || !transform.inverse()) return loose;
  check_extent(path, pen, transform);

  // The outline is made at one size, however large the path is. A power of two keeps whole numbers whole.
  constexpr int doublings_to_working_size = 10;
  const double zoom = std::ldexp(1, doublings_to_working_size - std::ilogb(std::max(loose.width(), loose.height())));
  const Affine to_working = Affine::scaling({zoom, zoom});
  const View view{to_working * transform, to_working.bounds(loose).grown({1, 1})};
  Contours contours;
  Polygons polygons;
  polygons.reset(view);
  for (const Contour& contour : contours.flatten(path, pen, view)) outline_stroke(contour, *pen, view, polygons);
  if (polygons.size() == 0) return {};
  Rect tight = Rect::of(polygons[0].front() / zoom, {});
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    for (const Vec2 point : polygons[i]) tight = tight.including(point / zoom);
  }
  return tight;
}

EdgeList Outliner::edges(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& to_pixels,
                         const PixelRect& area) {
  const Pen* const pen = std::get_if<Pen>(&style);
  check_extent(path, pen, to_pixels);
  if (area.empty() || !to_pixels.inverse() || (pen != nullptr && !(pen->width > 0))) return {};

  const View view{Affine::translation(-area.rect().origin()) * to_pixels, PixelRect::of(area.size()).rect()};
  const std::span<const Contour> contours = contours_.flatten(path, pen, view);
  polygons_.reset(view);
  if (pen == nullptr) {
    for (const Contour& contour : contours) {
      for (const Station& station : contour.stations) polygons_.add(station.point);
      polygons_.close();
    }
    return {polygons_, std::get<FillRule>(style), may_tangle(path, pen, contours)};
  }
  if (std::ranges::any_of(contours, [&](const Contour& contour) { return floods(contour, *pen, view); })) {
    return edges(Path::of({area.rect(), {}}), FillRule::nonzero, {}, area);
  }
  for_each_dash(contours, *pen, [&](const Contour& dash) { outline_stroke(dash, *pen, view, polygons_); });
  return {polygons_, FillRule::nonzero, may_tangle(path, pen, contours)};
}

}  // namespace offstage::raster

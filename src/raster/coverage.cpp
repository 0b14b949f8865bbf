#include "raster/coverage.hpp"

#include <algorithm>
#include <numbers>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "raster/dash.hpp"
#include "raster/scan.hpp"
#include "raster/stroke.hpp"

namespace offstage::raster {
namespace {

/// The furthest from its path that a pen can mark.
double furthest_mark(const Pen& pen) {
  if (pen.join == LineJoin::miter) return pen.width / 2 * Pen::miter_limit;
  return pen.width / 2 * (pen.cap == LineCap::square ? std::numbers::sqrt2 : 1);
}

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
  if (!is_round || !pen.dash.empty()) return false;
  const Rect seen = view.to_mask.inverse().value_or(Affine{}).bounds(view.mask);
  const Vec2 pen_at = contour.stations.front().point;
  const Vec2 furthest{std::max(pen_at.x - seen.left, seen.right - pen_at.x),
                      std::max(pen_at.y - seen.top, seen.bottom - pen_at.y)};
  return length(furthest) <= pen.width / 2;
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
  const View view{to_working * transform, to_working.bounds(loose)};
  Polygons polygons(view);
  for (const Contour& contour : flatten(path, pen, view)) outline_stroke(contour, *pen, view, polygons);
  if (polygons.size() == 0) return {};
  Rect tight = Rect::of(polygons[0].front() / zoom, {});
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    for (const Vec2 point : polygons[i]) tight = tight.including(point / zoom);
  }
  return tight;
}

void cover(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& to_pixels, const PixelRect& area,
           std::uint8_t* mask, std::size_t stride) {
  if (area.empty()) return;
  const auto fill = [&](std::uint8_t level) {
    for (int y = 0; y < area.height; ++y) std::fill_n(mask + static_cast<std::size_t>(y) * stride, area.width, level);
  };
  fill(0);
  const Pen* const pen = std::get_if<Pen>(&style);
  check_extent(path, pen, to_pixels);
  if (!to_pixels.inverse() || (pen != nullptr && !(pen->width > 0))) return;

  const View view{Affine::translation(-area.rect().origin()) * to_pixels, PixelRect::of(area.size()).rect()};
  const std::vector<Contour> contours = flatten(path, pen, view);
  Polygons polygons(view);
  if (pen != nullptr) {
    if (std::ranges::any_of(contours, [&](const Contour& contour) { return floods(contour, *pen, view); }))
      return fill(255);
    for_each_dash(contours, pen->dash, [&](const Contour& dash) { outline_stroke(dash, *pen, view, polygons); });
  } else {
    for (const Contour& contour : contours) {
      for (const Station& station : contour.stations) polygons.add(station.point);
      polygons.close();
    }
  }
  scan(polygons, pen != nullptr ? FillRule::nonzero : std::get<FillRule>(style), area.size(), mask, stride);
}

}  // namespace offstage::raster

#include "raster/flat_letter.hpp"

#include <algorithm>
#include <cmath>

#include "raster/contour.hpp"

namespace offstage::raster {
namespace {

using Side = FlatLetter::Edge;
using Ring = std::span<const Side>;

/// Showing that a letter is simple may take the square of its edges.
constexpr std::size_t max_examined_edges = 2'048;

/// Sides that only touch do too.
bool meet(const Side& a, const Side& b) {
  if (std::max(a.from.x, a.to.x) < std::min(b.from.x, b.to.x)) return false;
  if (std::max(b.from.x, b.to.x) < std::min(a.from.x, a.to.x)) return false;
  const auto straddles = [](const Side& line, const Side& other) {
    const Vec2 along = line.to - line.from;
    return cross(along, other.from - line.from) * cross(along, other.to - line.from) <= 0;
  };
  return straddles(a, b) && straddles(b, a);
}

bool any_meet(std::span<const Ring> contours) {
  struct Entry {
    double top;
    double bottom;
    const Side* side;
    const Side* next;
  };
  std::vector<Entry> entries;
  for (const Ring contour : contours) {
    for (const Side& side : contour) {
      const auto [top, bottom] = std::minmax(side.from.y, side.to.y);
      entries.push_back({top, bottom, &side, &side == &contour.back() ? &contour.front() : &side + 1});
    }
  }
  std::ranges::sort(entries, {}, &Entry::top);
  for (auto a = entries.begin(); a != entries.end(); ++a) {
    for (auto b = a + 1; b != entries.end() && b->top <= a->bottom; ++b) {
      if (a->next != b->side && b->next != a->side && meet(*a->side, *b->side)) return true;
    }
  }
  return false;
}

int direction_of(Ring contour) {
  double area = 0;
  for (const Side& side : contour) area += cross(side.from, side.to);
  return area > 0 ? 1 : -1;
}

bool encloses(Ring contour, Vec2 point) {
  const auto passes_on_right = [point](const Side& side) {
    return (side.from.y > point.y) != (side.to.y > point.y) &&
           (cross(side.to - side.from, point - side.from) > 0) == (side.to.y > side.from.y);
  };
  return std::ranges::count_if(contour, passes_on_right) % 2 == 1;
}

/// Of contours that do not meet: whether those that are nested take turns in direction, starting from the same one.
bool alternate(std::span<const Ring> contours) {
  int outer_direction = 0;
  for (const Ring& contour : contours) {
    const auto depth = std::ranges::count_if(
        contours, [&](const Ring& other) { return &other != &contour && encloses(other, contour.front().from); });
    const int implied = depth % 2 == 0 ? direction_of(contour) : -direction_of(contour);
    if (implied == -outer_direction) return false;
    outer_direction = implied;
  }
  return true;
}

}  // namespace

FlatLetter::FlatLetter(const GlyphRun::Glyph& glyph, double pixels_to_em) {
  const Affine to_pixels = Affine::scaling({pixels_to_em, pixels_to_em});
  std::vector<std::size_t> ends{0};
  for (const Contour& contour : flatten(*glyph.outline, nullptr, {to_pixels, to_pixels.bounds(glyph.bounds)})) {
    if (contour.stations.size() < 3) continue;
    Vec2 from = contour.stations.back().point;
    for (const Station& station : contour.stations) {
      if (station.point != from) edges_.push_back({from, station.point});
      from = station.point;
    }
    if (edges_.size() > ends.back()) ends.push_back(edges_.size());
  }
  std::vector<Ring> contours;
  for (std::size_t i = 1; i < ends.size(); ++i) contours.push_back(edges().subspan(ends[i - 1], ends[i] - ends[i - 1]));
  simple_ = edges_.size() <= max_examined_edges && !any_meet(contours) && alternate(contours);
  find_bands(glyph.bounds);
}

void FlatLetter::find_bands(const Rect& bounds) {
  const double height = bounds.height() / static_cast<double>(bands_.size());
  double top = bounds.top;
  for (Rect& band : bands_) {
    band = {HUGE_VAL, top, -HUGE_VAL, top + height};
    top += height;
    for (const auto& [from, to] : edges_) {
      if (std::max(from.y, to.y) < band.top || std::min(from.y, to.y) > band.bottom) continue;
      for (const Vec2 end : {from, to}) {
        const double y = std::clamp(end.y, band.top, band.bottom);
        const double x = y == end.y ? end.x : from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
        band.left = std::min(band.left, x);
        band.right = std::max(band.right, x);
      }
    }
  }
}

bool FlatLetter::may_overlap(const FlatLetter& other, Vec2 shift) const {
  return std::ranges::any_of(other.bands_, [&](const Rect& band) {
    return std::ranges::any_of(
        bands_, [theirs = band.moved(shift)](const Rect& own) { return !intersection(own, theirs).empty(); });
  });
}

}  // namespace offstage::raster

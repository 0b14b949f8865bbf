#include "render/coverage/rasterizer.hpp"

#include <algorithm>
#include <utility>

#include "base/overloaded.hpp"
#include "render/pixels.hpp"

namespace offstage::render {

using raster::Rows;
using raster::Span;

namespace {

/// The first column and the one past the last whose centres lie inside, in the row that starts at `y`.
std::pair<int, int> columns_inside(const Polygon& polygon, int y) {
  const double middle = y + 0.5 + negligible;
  double left = all_pixels.right();
  double right = all_pixels.x;
  Vec2 previous = polygon.points().back();
  for (const Vec2 point : polygon.points()) {
    // From the top down, so that two polygons that share an edge get the same place.
    const auto [upper, lower] = point.y < previous.y ? std::pair(point, previous) : std::pair(previous, point);
    previous = point;
    if (middle < upper.y || middle >= lower.y) continue;
    const double x = upper.x + (lower.x - upper.x) * ((middle - negligible - upper.y) / (lower.y - upper.y));
    left = std::min(left, std::max(x, std::min(upper.x, lower.x)));
    right = std::max(right, std::min(x, std::max(upper.x, lower.x)));
  }
  const auto column = [](double x) { return static_cast<int>(std::ceil(x - 0.5 - negligible)); };
  return {column(left), column(right)};
}

}  // namespace

raster::EdgeList Rasterizer::edges_of(const Coverage::Outline& outline, const PixelRect& area) {
  return outliner_.edges(*outline.path, outline.style, outline.to_pixels, area);
}

std::span<const Span> Rasterizer::spans_of(const Coverage& coverage, const Geometry& geometry, Rows rows) {
  const int width = coverage.area.width;
  std::visit(Overloaded{
                 [&](const Coverage::BoxEdges& box) { scan_box(box, coverage.area, rows, spans_, simd_); },
                 [&](const Coverage::Outline&) { scanner_.scan(geometry.edges, width, rows, spans_); },
                 [&](const Coverage::Glyphs& glyphs) {
                   raster::compose_glyphs(geometry.glyphs, glyphs.stroke.has_value(), width, rows, spans_);
                 },
                 [&](const auto&) {
                   spans_.list.clear();
                   for (int y = rows.top; y < rows.bottom; ++y) spans_.list.push_back({0, y, width});
                 },
             },
             coverage.shape);
  if (coverage.cut) cut_to(*coverage.cut, coverage.area);
  if (coverage.inverted) invert(width, rows);
  return spans_.list;
}

void Rasterizer::cut_to(const Polygon& polygon, const PixelRect& area) {
  for (Span& span : spans_.list) {
    const auto [left, right] = columns_inside(polygon, area.y + span.y);
    span = span.between(left - area.x, right - area.x);
  }
  std::erase_if(spans_.list, [](const Span& span) { return span.length <= 0; });
}

void Rasterizer::invert(int width, Rows rows) {
  std::swap(spare_, spans_.list);
  spans_.list.clear();
  auto span = spare_.begin();
  for (int y = rows.top; y < rows.bottom; ++y) {
    int done = 0;
    for (; span != spare_.end() && span->y == y; ++span) {
      if (span->x > done) spans_.list.push_back({done, y, span->x - done});
      done = span->x + span->length;
      span->level = 255 - span->level;
      if (span->levels != nullptr) {
        const auto levels = std::span(spans_.levels).subspan(span->levels - spans_.levels.data(), span->length);
        for (std::uint8_t& level : levels) level = 255 - level;
      }
      if (span->levels != nullptr || span->level != 0) spans_.list.push_back(*span);
    }
    if (done < width) spans_.list.push_back({done, y, width - done});
  }
}

}  // namespace offstage::render

#include "render/coverage/coverage.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "raster/glyph_cache.hpp"
#include "raster/outliner.hpp"
#include "render/pixels.hpp"

namespace offstage::render {

std::optional<PixelMap> PixelMap::of(const Affine& to_pixels) {
  for (const Vec2 part : {to_pixels.x_axis, to_pixels.y_axis, to_pixels.origin}) {
    for (const double number : {part.x, part.y}) {
      if (!(std::abs(number) <= limits::transform))
        throw bad_input("nested transforms come to {}; the limit is {}", number, limits::transform);
    }
  }
  const auto to_item = to_pixels.inverse();
  if (!to_item) return std::nullopt;
  const Vec2 rate = rates(*to_item);
  return std::max(rate.x, rate.y) <= limits::transform ? std::optional(PixelMap{to_pixels, *to_item}) : std::nullopt;
}

std::array<HalfPlane, 4> PixelMap::edges(const Rect& rect) const {
  const Vec2 rate = rates(to_item);
  const Vec2 across = Vec2{to_item.x_axis.x, to_item.y_axis.x} / rate.x;
  const Vec2 down = Vec2{to_item.x_axis.y, to_item.y_axis.y} / rate.y;
  const Vec2 start = (to_item.origin - rect.origin()) / rate;
  const Vec2 end = (Vec2{rect.right, rect.bottom} - to_item.origin) / rate;
  return {{{across, start.x}, {down, start.y}, {-across, end.x}, {-down, end.y}}};
}

Coverage coverage_of(const RoundRect& shape, const PixelMap& map, const PixelRect& within) {
  const Rect bounds = map.to_pixels.bounds(shape.rect);
  const PixelRect area = pixels_reached(bounds, within);
  if (shape.rect.empty() || area.empty()) return {};
  if (shape.is_round() || !map.to_pixels.keeps_axes()) {
    return {area, Coverage::Outline{std::make_shared<const Path>(Path::of(shape)), FillRule::nonzero, map.to_pixels}};
  }
  if (is_whole(intersection(bounds, within.rect()))) return {area};
  return {area, Coverage::BoxEdges{map.edges(shape.rect)}};
}

Coverage coverage_of_sprite(const RoundRect& shape, const PixelMap& map, const PixelRect& within) {
  // A turned box narrower than this has pixels that two opposite edges cross.
  constexpr double narrow = 1.5;
  if (shape.rect.empty()) return {};
  const Rect bounds = map.to_pixels.bounds(shape.rect);
  if (map.to_pixels.keeps_axes()) {
    if (!shape.is_round()) return {pixels_centred(bounds, within)};
    // The corners are those of the whole pixels that it covers.
    const Rect snapped = pixels_centred(bounds, all_pixels).rect();
    if (snapped.empty()) return {};
    const std::optional<PixelMap> fitted = PixelMap::of(between(bounds, snapped) * map.to_pixels);
    return fitted ? coverage_of(shape, *fitted, within) : Coverage{};
  }
  const Vec2 size = shape.rect.size() / rates(map.to_item);
  if (shape.is_round() || std::min(size.x, size.y) < narrow) return coverage_of(shape, map, within);
  return {pixels_touched(bounds.grown({0.25, 0.25}), within), Coverage::BoxEdges{map.edges(shape.rect)}};
}

Coverage coverage_of(std::shared_ptr<const Path> path, std::variant<FillRule, Pen> style, const Affine& to_pixels,
                     const PixelRect& within) {
  const PixelRect area = pixels_touched(raster::bounds(*path, style, to_pixels), within);
  return {area, Coverage::Outline{std::move(path), std::move(style), to_pixels}};
}

Coverage coverage_of(std::shared_ptr<const GlyphRun> run, std::optional<GlyphStroke> stroke, const Affine& to_pixels,
                     const PixelRect& within) {
  const PixelRect area = raster::GlyphCache::area_of(*run, stroke, to_pixels, within);
  if (area.empty() || raster::GlyphCache::takes(*run, stroke, to_pixels))
    return {area, Coverage::Glyphs{std::move(run), std::move(stroke), to_pixels}};
  if (stroke) return coverage_of(run->border(), std::move(stroke->pen), to_pixels, within);
  return {area, Coverage::Outline{std::make_shared<const Path>(run->joined()), FillRule::nonzero, to_pixels}};
}

}  // namespace offstage::render

#include "render/covers.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "raster/coverage.hpp"
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

constexpr std::size_t mask_budget = std::size_t{64} << 20;
/// A box's corners are left to the shader only between these radii of curvature, in pixels.
constexpr double tightest_curve = 2;
constexpr double widest_curve = 4096;
/// A turned box narrower than this has pixels that two opposite edges cross.
constexpr double narrow = 1.5;

bool is_round(const RoundRect& shape) { return shape.radii.x > 0 && shape.radii.y > 0; }

/// Whether the shader's coverage is as good as a mask's. `size` and `radii` are in pixels.
bool suits_shader(const std::array<HalfPlane, 4>& edges, Vec2 size, Vec2 radii, bool upright) {
  if (std::abs(dot(edges[0].normal, edges[1].normal)) > 0.05) return false;
  const auto [min, max] = std::minmax(radii.x, radii.y);
  if (min > 0) return min * min / max >= tightest_curve && max <= widest_curve;
  return upright || std::max(size.x, size.y) >= 4 * narrow;
}

Cover cover_within(Features features, const std::array<HalfPlane, 4>& edges, const PixelRect& area) {
  Cover cover{.features = features, .outline = Polygon(area.rect()), .uncut = true, .edges = edges};
  for (const HalfPlane& edge : edges) {
    const double fringe =
        features == feature::edge_ramp ? 0.5 : (std::abs(edge.normal.x) + std::abs(edge.normal.y)) / 2;
    cover.outline.cut(HalfPlane{edge.normal, edge.offset + fringe});
  }
  return cover;
}

template <class Span>
std::string_view raw_bytes(Span span) {
  return {reinterpret_cast<const char*>(span.data()), span.size_bytes()};
}

Hasher shape_key(const Path& path, const std::variant<FillRule, Pen>& style) {
  Hasher key;
  key.add(raw_bytes(path.verbs())).add(raw_bytes(path.points())).add(style.index());
  if (const auto* pen = std::get_if<Pen>(&style)) {
    key.add(pen->width).add(pen->cap).add(pen->join).add(raw_bytes(std::span(pen->dash)));
  } else {
    key.add(std::get<FillRule>(style));
  }
  return key;
}

}  // namespace

std::optional<Placement> Placement::of(const Affine& to_pixels) {
  for (const Vec2 part : {to_pixels.x_axis, to_pixels.y_axis, to_pixels.origin}) {
    for (const double number : {part.x, part.y}) {
      if (!(std::abs(number) <= limits::transform))
        throw bad_input("nested transforms come to {}; the limit is {}", number, limits::transform);
    }
  }
  const auto to_item = to_pixels.inverse();
  if (!to_item) return std::nullopt;
  const Vec2 rate = rates(*to_item);
  return std::max(rate.x, rate.y) <= limits::transform ? std::optional(Placement{to_pixels, *to_item}) : std::nullopt;
}

std::array<HalfPlane, 4> Placement::edges(const Rect& rect) const {
  const Vec2 rate = rates(to_item);
  const Vec2 across = Vec2{to_item.x_axis.x, to_item.y_axis.x} / rate.x;
  const Vec2 down = Vec2{to_item.x_axis.y, to_item.y_axis.y} / rate.y;
  const Vec2 start = (to_item.origin - rect.origin()) / rate;
  const Vec2 end = (Vec2{rect.right, rect.bottom} - to_item.origin) / rate;
  return {{{across, start.x}, {down, start.y}, {-across, end.x}, {-down, end.y}}};
}

Covers::Covers() : masks_(mask_budget) {}

Cover Covers::shape(const RoundRect& shape, const Placement& placement, const PixelRect& within) {
  const Rect bounds = placement.to_pixels.bounds(shape.rect);
  const PixelRect area = pixels_reached(bounds, within);
  if (shape.rect.empty() || area.empty()) return {};
  const bool upright = placement.to_pixels.keeps_axes();
  if (upright && !is_round(shape) && is_whole(intersection(bounds, within.rect()))) return Cover::of(area);

  const Vec2 rate = rates(placement.to_item);
  const Vec2 radii = is_round(shape) ? shape.radii / rate : Vec2{};
  const auto edges = placement.edges(shape.rect);
  if (!suits_shader(edges, shape.rect.size() / rate, radii, upright)) {
    return path(Path::of(shape), FillRule::nonzero, placement.to_pixels, area);
  }
  Cover cover = upright ? Cover::of(area) : cover_within(feature::round_box, edges, area);
  cover.features = feature::round_box;
  cover.edges = edges;
  cover.radii = radii;
  return cover;
}

Cover Covers::sprite(const RoundRect& shape, const Placement& placement, const PixelRect& within) {
  if (shape.rect.empty()) return {};
  const Rect bounds = placement.to_pixels.bounds(shape.rect);
  if (placement.to_pixels.keeps_axes()) {
    if (!is_round(shape)) return Cover::of(pixels_centred(bounds, within));
    // The corners are those of the whole pixels that it covers.
    const Rect snapped = pixels_centred(bounds, all_pixels).rect();
    const Vec2 radii = placement.to_pixels.offset(shape.radii);
    return this->shape(
        {snapped,
         {std::min(std::abs(radii.x), snapped.width() / 2), std::min(std::abs(radii.y), snapped.height() / 2)}},
        {}, within);
  }
  const Vec2 size = shape.rect.size() / rates(placement.to_item);
  if (is_round(shape) || std::min(size.x, size.y) < narrow) return this->shape(shape, placement, within);
  return cover_within(feature::edge_ramp, placement.edges(shape.rect), pixels_touched(bounds.grown({1, 1}), within));
}

template <class Rasterise>
Cover Covers::masked(Hasher key, const Affine& to_pixels, const PixelRect& area, const Rasterise& rasterise) {
  // Worked from the mask's own corner, so that a shape that moves by whole pixels keeps its mask.
  const Affine to_mask = Affine::translation(-origin_of(area)) * to_pixels;
  const Digest digest = key.add(raw_bytes(std::span(&to_mask, 1))).add(area.width).add(area.height).digest();
  const auto count = static_cast<std::size_t>(area.size().area());
  const auto make = [&] {
    std::vector<std::uint8_t> mask(count);
    rasterise(to_mask, mask.data());
    return mask;
  };
  Cover cover = Cover::of(area);
  cover.features = feature::mask;
  cover.levels = {masks_.get(digest, count, make).data(), area.size(), digest};
  cover.mask_shift = -origin_of(area);
  return cover;
}

Cover Covers::path(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& to_pixels,
                   const PixelRect& within) {
  const PixelRect area = pixels_touched(raster::bounds(path, style, to_pixels), within);
  if (area.empty()) return {};
  return masked(shape_key(path, style), to_pixels, area, [&](const Affine& to_mask, std::uint8_t* mask) {
    raster::cover(path, style, to_mask, PixelRect::of(area.size()), mask, static_cast<std::size_t>(area.width));
  });
}

Cover Covers::glyphs(const GlyphRun& run, const Affine& to_pixels, const PixelRect& within) {
  const PixelRect area = pixels_touched(run.bounds(to_pixels), within);
  if (area.empty()) return {};
  return masked(Hasher().add(run.digest()), to_pixels, area, [&](const Affine& to_mask, std::uint8_t* mask) {
    letter_scanner_.cover(run, to_mask, area.size(), mask);
  });
}

}  // namespace offstage::render

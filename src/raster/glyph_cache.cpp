#include "raster/glyph_cache.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

#include "geometry/silhouette.hpp"
#include "raster/stroke.hpp"

namespace offstage::raster {
namespace {

constexpr std::size_t glyph_budget = std::size_t{16} << 20U;
/// Past this, in pixels, a mask is mostly even rows, which spans pass over more quickly.
constexpr double max_filled_side = 160;
/// A stroke's other way is slower still.
constexpr double max_glyph_side = 320;
/// A longer clump, such as a joined word, is seldom seen again.
constexpr std::size_t max_clump_glyphs = 3;
constexpr double positions = 4;
constexpr int mask_reach = static_cast<int>(max_glyph_side) + 2;
constexpr PixelRect any_mask{-mask_reach, -mask_reach, 2 * mask_reach, 2 * mask_reach};
constexpr std::size_t bytes_of_an_entry = 128;

/// The nearest of the positions. The bias keeps the noise of arithmetic from deciding a tie.
Vec2 snapped(Vec2 place) {
  const auto snap = [](double value) { return std::floor(value * positions + 0.5 + 1e-6) / positions; };
  return {snap(place.x), snap(place.y)};
}

/// Whether the contours enclose more between them than the mask covers, as a variable font's do.
bool contours_overlap(const EdgeList& edges, std::span<const std::uint8_t> levels) {
  const std::span<const EdgeList::Point> points = edges.points();
  std::int64_t twice_enclosed = 0;
  for (const EdgeList::Chain& chain : edges.chains()) {
    for (std::uint32_t i = chain.first; i < chain.last; ++i)
      twice_enclosed += std::int64_t{points[i].x + points[i + 1].x} * (points[i + 1].y - points[i].y);
  }
  const double enclosed = std::abs(static_cast<double>(twice_enclosed)) / 2 / EdgeList::one / EdgeList::one;
  return enclosed > std::accumulate(levels.begin(), levels.end(), 0) / 255.0 * 1.002 + 0.05;
}

Vec2 stroke_reach(const std::optional<GlyphStroke>& stroke, const Affine& transform) {
  return stroke ? reach_of(furthest_mark(stroke->pen), transform) : Vec2{};
}

using Group = std::array<std::uint8_t, Spans::group>;

Group group_at(const std::uint8_t* levels) {
  Group group;
  std::memcpy(group.data(), levels, group.size());
  return group;
}

/// Fills meet edge to edge, so they add up. Strokes also run along each other, where the greater is right. They meet
/// only where one fades as the other grows.
template <bool are_strokes>
void join_group(std::uint8_t* joined, const std::uint8_t* levels) {
  Group own = group_at(joined);
  const Group more = group_at(levels);
  const Group own_next = are_strokes ? group_at(joined + 1) : Group{};
  const Group more_next = are_strokes ? group_at(levels + 1) : Group{};
#pragma omp simd
  for (std::size_t i = 0; i < own.size(); ++i) {
    const std::uint8_t a = own[i];
    const std::uint8_t b = more[i];
    const bool meet = !are_strokes || ((int{own_next[i] < a} & int{more_next[i] > b}) |
                                       (int{own_next[i] > a} & int{more_next[i] < b})) != 0;
    const std::uint8_t room = ~a;
    const std::uint8_t sum = a + (b < room ? b : room);
    own[i] = meet ? sum : (a > b ? a : b);
  }
  std::memcpy(joined, own.data(), own.size());
}

template <bool are_strokes>
void join_masks(std::span<const PlacedMask> masks, int width, Rows rows, Spans& spans) {
  const std::size_t stride = spans.reset(width, rows.count());
  std::fill_n(spans.levels.begin(), stride * rows.count(), 0);
  int left = width;
  int right = 0;
  Rows inked{rows.bottom, rows.top};
  for (const auto& [area, levels, mask_stride] : masks) {
    const Rows shared{std::max(area.y, rows.top), std::min(area.bottom(), rows.bottom)};
    if (shared.count() <= 0) continue;
    const int first = std::max(area.x, 0);
    const int last = std::min(area.right(), width);
    for (int x = first; x < last; x += Spans::group) {
      std::uint8_t* joined = &spans.levels[(shared.top - rows.top) * stride + x];
      const std::uint8_t* more = levels + std::ptrdiff_t{shared.top - area.y} * mask_stride + (x - area.x);
      for (int y = shared.top; y < shared.bottom; ++y, joined += stride, more += mask_stride)
        join_group<are_strokes>(joined, more);
    }
    inked = {std::min(inked.top, shared.top), std::max(inked.bottom, shared.bottom)};
  }
  // Of all the masks, since a gradient's last bit follows where its span starts, and that must not follow the band.
  for (const PlacedMask& mask : masks) {
    left = std::min(left, std::max(mask.area.x, 0));
    right = std::max(right, std::min(mask.area.right(), width));
  }
  for (int y = inked.top; y < inked.bottom && left < right; ++y) {
    spans.list.push_back({left, y, right - left, 0, &spans.levels[(y - rows.top) * stride + left]});
  }
}

}  // namespace

Rect bounds(const GlyphRun& run, const std::optional<GlyphStroke>& stroke, const Affine& transform) {
  const Rect ink = run.bounds(transform);
  return ink.empty() ? ink : ink.grown(stroke_reach(stroke, transform));
}

bool GlyphCache::takes(const GlyphRun& run, const std::optional<GlyphStroke>& stroke, const Affine& to_pixels) {
  if (stroke && !stroke->pen.is_whole()) return false;
  Rect in_ems = run.glyph_bounds();
  if (stroke && !stroke->is_under_fill) {
    for (const Clump& clump : clumps_of(run)) {
      if (clump.glyphs.size() > max_clump_glyphs) return false;
      in_ems = hull(in_ems, clump.bounds);
    }
  }
  const Affine from_ems = to_pixels * run.from_ems();
  const Rect largest =
      Affine{from_ems.x_axis, from_ems.y_axis, {}}.bounds(in_ems).grown(stroke_reach(stroke, to_pixels));
  return std::max({-largest.left, -largest.top, largest.right, largest.bottom}) <=
         (stroke ? max_glyph_side : max_filled_side);
}

PixelRect GlyphCache::area_of(const GlyphRun& run, const std::optional<GlyphStroke>& stroke, const Affine& to_pixels,
                              const PixelRect& within) {
  const Rect ink = bounds(run, stroke, to_pixels);
  return ink.empty() ? PixelRect{} : pixels_touched(ink.grown(Vec2{0.5, 0.5} / positions), within);
}

std::vector<PlacedMask> GlyphCache::place(const GlyphRun& run, const std::optional<GlyphStroke>& stroke,
                                          const Affine& to_pixels, const PixelRect& area) {
  constexpr std::uint64_t odd = 0xD6E8'FEB8'6659'FD93;
  const Affine from_ems = to_pixels * run.from_ems();
  Pen pen = stroke ? stroke->pen : Pen{.width = 0};
  pen.width /= length(run.from_ems().x_axis);
  const std::array style{from_ems.x_axis, from_ems.y_axis, Vec2{pen.width, pen.miter_limit},
                         Vec2{static_cast<double>(pen.cap), static_cast<double>(pen.join)}};
  const Digest strike = Digest::of(raw_bytes(style));
  const Rect near = area.rect().grown({max_glyph_side + 1, max_glyph_side + 1});
  std::vector<PlacedMask> placed;
  placed.reserve(run.glyphs().size());
  const auto place_one = [&](const Digest& shape, Vec2 at, const auto& rasterize) {
    const Vec2 origin = snapped(from_ems.point(at));
    if (near.including(origin) != near) return;
    const Vec2 pixel{std::floor(origin.x), std::floor(origin.y)};
    const Vec2 within = origin - pixel;
    const auto position = static_cast<std::uint64_t>((within.y * positions + within.x) * positions);
    const Digest key{(shape.low ^ strike.low) + odd * position, shape.high ^ strike.high};
    auto found = masks_.find(key);
    if (found == masks_.end()) {
      found = masks_.emplace(key, rasterize(Affine{from_ems.x_axis, from_ems.y_axis, within})).first;
      bytes_ += found->second.levels.size() + bytes_of_an_entry;
    }
    const Mask& mask = found->second;
    const PixelRect own{mask.area.x + static_cast<int>(pixel.x) - area.x,
                        mask.area.y + static_cast<int>(pixel.y) - area.y, mask.area.width, mask.area.height};
    if (own.right() > 0 && own.x < area.width) placed.push_back({own, mask.levels.data(), mask.stride});
  };
  if (stroke && !stroke->is_under_fill) {
    for (const Clump& clump : clumps_of(run))
      place_one(clump.key, clump.at, [&](const Affine& map) { return stroked(clump.glyphs, clump.key, pen, map); });
    return placed;
  }
  for (const GlyphRun::Placed& each : run.glyphs()) {
    const GlyphRun::Glyph& glyph = each.glyph;
    place_one(glyph.key, each.at, [&](const Affine& map) {
      return stroke ? stroked(std::array{GlyphRun::Placed{glyph}}, glyph.key, pen, map) : filled(glyph, map);
    });
  }
  return placed;
}

GlyphCache::Mask GlyphCache::filled(const GlyphRun::Glyph& glyph, const Affine& to_pixels) {
  const PixelRect area = pixels_touched(to_pixels.bounds(glyph.bounds), any_mask);
  EdgeList edges = outliner_.edges(*glyph.outline, FillRule::nonzero, to_pixels, area);
  edges.set_may_tangle(false);
  Mask mask = scanned(edges, area);
  edges.set_may_tangle(true);
  return contours_overlap(edges, mask.levels) ? scanned(edges, area) : mask;
}

GlyphCache::Mask GlyphCache::stroked(std::span<const GlyphRun::Placed> glyphs, const Digest& key, const Pen& pen,
                                     const Affine& to_pixels) {
  auto border = silhouettes_.find(key);
  if (border == silhouettes_.end()) {
    border = silhouettes_.emplace(key, silhouette(glyphs)).first;
    bytes_ += border->second.points().size_bytes() + bytes_of_an_entry;
  }
  const PixelRect area = pixels_touched(bounds(border->second, pen, to_pixels), any_mask);
  EdgeList edges = outliner_.edges(border->second, pen, to_pixels, area);
  edges.set_may_tangle(true);
  return scanned(edges, area);
}

GlyphCache::Mask GlyphCache::scanned(const EdgeList& edges, const PixelRect& area) {
  const PixelRect inked = pixels_touched(edges.bounds(), PixelRect::of(area.size()));
  if (inked.empty()) return {};
  Mask mask{{area.x + inked.x, area.y + inked.y, inked.width, inked.height}, inked.width + Spans::group};
  mask.levels.resize(static_cast<std::size_t>(mask.stride) * inked.height);
  scanner_.scan(edges, area.width, {inked.y, inked.bottom()}, spans_);
  for (const Span& span : spans_.list) {
    const Span part = span.between(inked.x, inked.right());
    if (part.length > 0) part.copy_to(&mask.levels[(part.y - inked.y) * mask.stride + part.x - inked.x]);
  }
  return mask;
}

bool GlyphCache::is_full() const { return bytes_ > glyph_budget; }

void GlyphCache::trim() {
  if (!is_full()) return;
  masks_.clear();
  silhouettes_.clear();
  bytes_ = 0;
}

void compose_glyphs(std::span<const PlacedMask> masks, bool are_strokes, int width, Rows rows, Spans& spans) {
  (are_strokes ? join_masks<true> : join_masks<false>)(masks, width, rows, spans);
}

}  // namespace offstage::raster

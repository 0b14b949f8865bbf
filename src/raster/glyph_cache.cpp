#include "raster/glyph_cache.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

namespace offstage::raster {
namespace {

constexpr std::size_t glyph_budget = std::size_t{8} << 20U;
/// Past this, in pixels, a mask is mostly even rows, which spans pass over more quickly.
constexpr double max_glyph_side = 160;
constexpr double positions = 4;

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

void add_group(std::uint8_t* sums, const std::uint8_t* levels) {
  std::array<std::uint8_t, Spans::group> sum;
  std::array<std::uint8_t, Spans::group> more;
  std::memcpy(sum.data(), sums, sum.size());
  std::memcpy(more.data(), levels, more.size());
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += std::min(more[i], static_cast<std::uint8_t>(~sum[i]));
  std::memcpy(sums, sum.data(), sum.size());
}

}  // namespace

bool GlyphCache::takes(const GlyphRun& run, const Affine& to_pixels) {
  const Affine from_ems = to_pixels * run.from_ems();
  const Rect largest = Affine{from_ems.x_axis, from_ems.y_axis, {}}.bounds(run.glyph_bounds());
  return largest.left >= -max_glyph_side && largest.top >= -max_glyph_side && largest.right <= max_glyph_side &&
         largest.bottom <= max_glyph_side;
}

PixelRect GlyphCache::area_of(const GlyphRun& run, const Affine& to_pixels, const PixelRect& within) {
  const Rect bounds = run.bounds(to_pixels);
  return bounds.empty() ? PixelRect{} : pixels_touched(bounds.grown(Vec2{0.5, 0.5} / positions), within);
}

std::vector<PlacedMask> GlyphCache::place(const GlyphRun& run, const Affine& to_pixels, const PixelRect& area) {
  constexpr std::uint64_t odd = 0xD6E8'FEB8'6659'FD93;
  const Affine from_ems = to_pixels * run.from_ems();
  const std::array axes{from_ems.x_axis, from_ems.y_axis};
  const Digest strike = Digest::of({reinterpret_cast<const std::uint8_t*>(axes.data()), sizeof axes});
  const Rect near = area.rect().grown({max_glyph_side + 1, max_glyph_side + 1});
  std::vector<PlacedMask> placed;
  placed.reserve(run.glyphs().size());
  for (const auto& [glyph, at] : run.glyphs()) {
    const Vec2 origin = snapped(from_ems.point(at));
    if (near.including(origin) != near) continue;
    const Vec2 pixel{std::floor(origin.x), std::floor(origin.y)};
    const Vec2 within = origin - pixel;
    const auto position = static_cast<std::uint64_t>((within.y * positions + within.x) * positions);
    const Digest key{(glyph.key.low ^ strike.low) + odd * position, glyph.key.high ^ strike.high};
    auto found = masks_.find(key);
    if (found == masks_.end()) found = masks_.emplace(key, rasterize(glyph, {axes[0], axes[1], within})).first;
    const Mask& mask = found->second;
    const PixelRect own{mask.area.x + static_cast<int>(pixel.x) - area.x,
                        mask.area.y + static_cast<int>(pixel.y) - area.y, mask.area.width, mask.area.height};
    if (own.right() > 0 && own.x < area.width) placed.push_back({own, mask.levels.data(), mask.stride});
  }
  return placed;
}

GlyphCache::Mask GlyphCache::rasterize(const GlyphRun::Glyph& glyph, const Affine& to_pixels) {
  constexpr int reach = static_cast<int>(max_glyph_side) + 2;
  constexpr std::size_t bytes_of_an_entry = 128;
  Mask mask{pixels_touched(to_pixels.bounds(glyph.bounds), {-reach, -reach, 2 * reach, 2 * reach})};
  mask.stride = mask.area.width + Spans::group;
  mask.levels.resize(static_cast<std::size_t>(mask.stride) * mask.area.height);
  bytes_ += mask.levels.size() + bytes_of_an_entry;
  if (mask.area.empty()) return mask;
  EdgeList edges = outliner_.edges(*glyph.outline, FillRule::nonzero, to_pixels, mask.area);
  const auto scan = [&](bool may_tangle) {
    edges.set_may_tangle(may_tangle);
    scanner_.scan(edges, mask.area.width, {0, mask.area.height}, spans_);
    std::ranges::fill(mask.levels, 0);
    for (const Span& span : spans_.list) span.copy_to(&mask.levels[span.y * mask.stride + span.x]);
  };
  scan(false);
  if (contours_overlap(edges, mask.levels)) scan(true);
  return mask;
}

bool GlyphCache::is_full() const { return bytes_ > glyph_budget; }

void GlyphCache::trim() {
  if (!is_full()) return;
  masks_.clear();
  bytes_ = 0;
}

void compose_glyphs(std::span<const PlacedMask> masks, int width, Rows rows, Spans& spans) {
  const std::size_t stride = spans.reset(width, rows.count());
  std::fill_n(spans.levels.begin(), stride * rows.count(), 0);
  int left = width;
  int right = 0;
  for (const auto& [area, levels, mask_stride] : masks) {
    const Rows shared{std::max(area.y, rows.top), std::min(area.bottom(), rows.bottom)};
    if (shared.count() <= 0) continue;
    const int first = std::max(area.x, 0);
    const int last = std::min(area.right(), width);
    left = std::min(left, first);
    right = std::max(right, last);
    for (int x = first; x < last; x += Spans::group) {
      std::uint8_t* sums = &spans.levels[(shared.top - rows.top) * stride + x];
      const std::uint8_t* more = levels + std::ptrdiff_t{shared.top - area.y} * mask_stride + (x - area.x);
      for (int y = shared.top; y < shared.bottom; ++y, sums += stride, more += mask_stride) add_group(sums, more);
    }
  }
  for (int y = rows.top; y < rows.bottom && left < right; ++y) {
    spans.list.push_back({left, y, right - left, 0, &spans.levels[(y - rows.top) * stride + left]});
  }
}

}  // namespace offstage::raster

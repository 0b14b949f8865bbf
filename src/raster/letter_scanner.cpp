#include "raster/letter_scanner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "raster/coverage.hpp"
#include "raster/row.hpp"
#include "raster/view.hpp"

namespace offstage::raster {
namespace {

constexpr std::size_t flat_budget = std::size_t{16} << 20U;
/// A larger letter is mostly even rows, which `cover` passes over more quickly.
constexpr double largest_summed_side = 256;
/// Letters that are piled deeper than this are taken to overlap, without a look at each pair.
constexpr std::ptrdiff_t max_neighbours = 16;

/// The rows of `steps` have two cells more than `size` has pixels.
void add_edge(float* steps, PixelSize size, Vec2 from, Vec2 to) {
  const float sign = from.y < to.y ? 1 : -1;
  if (sign < 0) std::swap(from, to);
  const auto within = [](double value, int side) { return static_cast<float>(std::clamp<double>(value, 0, side)); };
  const float top = within(from.y, size.height);
  const float bottom = within(to.y, size.height);
  if (!(top < bottom)) return;
  const float start = within(from.x, size.width);
  const float end = within(to.x, size.width);
  const float slope = (end - start) / (bottom - top);
  float x = start;
  float y = top;
  for (int row = static_cast<int>(top); y < bottom; ++row) {
    const float next_y = std::min(static_cast<float>(row + 1), bottom);
    const float next_x = next_y < bottom ? std::max(start + (next_y - top) * slope, 0.0F) : end;
    add_boundary(steps + std::ptrdiff_t{row} * (size.width + 2), std::min(x, next_x), std::max(x, next_x),
                 sign * (next_y - y));
    x = next_x;
    y = next_y;
  }
}

}  // namespace

void LetterScanner::cover(const GlyphRun& run, const Affine& to_pixels, PixelSize size, std::uint8_t* mask) {
  const Affine from_ems = to_pixels * run.from_ems();
  find_letters_in_view(run, from_ems, size);
  find_overlaps();
  Path tangle;
  for (const Seen& seen : seen_) {
    if (seen.tangled) tangle.append(*seen.placed->glyph.outline, Affine::translation(seen.placed->at));
  }
  raster::cover(tangle, FillRule::nonzero, from_ems, PixelRect::of(size), mask, static_cast<std::size_t>(size.width));
  for (const Seen& seen : seen_) {
    if (!seen.tangled) add_letter(seen, from_ems, size, mask);
  }
}

void LetterScanner::find_letters_in_view(const GlyphRun& run, const Affine& from_ems, PixelSize size) {
  if (flat_bytes_ > flat_budget) {
    flat_.clear();
    flat_bytes_ = 0;
  }
  seen_.clear();
  const Rect view = PixelRect::of(size).rect();
  const Vec2 reach = reach_of(1, from_ems);
  const auto pixels_to_em = static_cast<float>(std::clamp(std::max(reach.x, reach.y), 1e-9, 1e9));
  constexpr int margin = static_cast<int>(largest_summed_side) + 1;
  const PixelRect near{-margin, -margin, size.width + 2 * margin, size.height + 2 * margin};
  for (const GlyphRun::Placed& placed : run.glyphs()) {
    const Rect bounds = placed.glyph.bounds.moved(placed.at);
    const Rect shown = from_ems.bounds(bounds);
    if (intersection(shown, view).empty()) continue;
    const bool small = std::max(shown.width(), shown.height()) <= largest_summed_side;
    const FlatLetter* flat = small ? &flattened(placed.glyph, pixels_to_em) : nullptr;
    seen_.push_back({&placed, flat, bounds, pixels_touched(shown, near), flat == nullptr || !flat->is_simple()});
  }
}

const FlatLetter& LetterScanner::flattened(const GlyphRun::Glyph& glyph, float pixels_to_em) {
  constexpr std::uint64_t odd = 0xD6E8'FEB8'6659'FD93;
  const Digest key{glyph.key.low + odd * std::bit_cast<std::uint32_t>(pixels_to_em), glyph.key.high};
  const auto [place, is_new] = flat_.try_emplace(key, glyph, pixels_to_em);
  if (is_new) flat_bytes_ += place->second.bytes();
  return place->second;
}

void LetterScanner::find_overlaps() {
  std::ranges::stable_sort(seen_, {}, [](const Seen& seen) { return seen.bounds.left; });
  for (auto a = seen_.begin(); a != seen_.end(); ++a) {
    for (auto b = a + 1; b != seen_.end() && b->bounds.left < a->bounds.right; ++b) {
      if (b - a > max_neighbours) {
        for (Seen& seen : seen_) seen.tangled = true;
        return;
      }
      if (a->flat == nullptr || b->flat == nullptr || a->flat->may_overlap(*b->flat, b->placed->at - a->placed->at)) {
        a->tangled = b->tangled = true;
      }
    }
  }
}

void LetterScanner::add_letter(const Seen& seen, const Affine& from_ems, PixelSize size, std::uint8_t* mask) {
  const PixelRect& own = seen.pixels;
  const int cells = own.width + 2;
  steps_.resize(std::max(steps_.size(), static_cast<std::size_t>(PixelSize{cells, own.height}.area())));
  const Affine to_own{from_ems.x_axis, from_ems.y_axis, from_ems.point(seen.placed->at) - own.rect().origin()};
  for (const auto& [from, to] : seen.flat->edges()) {
    add_edge(steps_.data(), own.size(), to_own.point(from), to_own.point(to));
  }

  const int first = std::max(0, -own.x);
  const int last = std::min(own.width, size.width - own.x);
  for (int y = std::max(0, own.y); y < std::min(own.bottom(), size.height); ++y) {
    const float* const steps = steps_.data() + std::ptrdiff_t{y - own.y} * cells;
    std::uint8_t* const row = mask + std::ptrdiff_t{y} * size.width;
    float share = 0;
    for (int x = 0; x < first; ++x) share += steps[x];
    for (int x = first; x < last; ++x) {
      share += steps[x];
      // A little over a half is added, so that the noise of arithmetic does not decide a tie.
      const int level = row[own.x + x] + static_cast<int>(std::abs(share) * 255 + 0.502F);
      row[own.x + x] = static_cast<std::uint8_t>(std::min(level, 255));
    }
  }
  std::fill_n(steps_.begin(), PixelSize{cells, own.height}.area(), 0.0F);
}

}  // namespace offstage::raster

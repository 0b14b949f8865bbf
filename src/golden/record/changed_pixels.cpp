#include "golden/record/changed_pixels.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace offstage::golden {

ChangedPixels::ChangedPixels(const image::StraightBitmap& expected, const image::StraightBitmap& actual,
                             const image::Tolerance& tolerance) {
  // Few enough for every node of a large scene to visit.
  constexpr std::int64_t max_cells = 16'384;
  const PixelSize shared{std::min(expected.width(), actual.width()), std::min(expected.height(), actual.height())};
  while (shared.area() > max_cells * cell_side_ * cell_side_) ++cell_side_;
  cells_ = {(shared.width + cell_side_ - 1) / cell_side_, (shared.height + cell_side_ - 1) / cell_side_};
  counts_.resize(static_cast<std::size_t>(cells_.area()));

  const int forgiven = tolerance.max_delta.value_or(0);
  const auto differ = [&](image::Rgba8 a, image::Rgba8 b) {
    return a != b && a.alpha + b.alpha > 0 &&
           std::max({std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue),
                     std::abs(a.alpha - b.alpha)}) > forgiven;
  };
  for (int y = 0; y < shared.height; ++y) {
    const auto was = expected.row(y);
    const auto is = actual.row(y);
    for (int x = 0; x < shared.width; ++x) {
      const auto hides = [&](const PixelRect& rect) {
        return x >= rect.x && x < rect.right() && y >= rect.y && y < rect.bottom();
      };
      const auto at = static_cast<std::size_t>(x);
      if (!differ(was[at], is[at]) || std::ranges::any_of(tolerance.ignored, hides)) continue;
      const image::StraightBitmap* const mask = tolerance.mask.get();
      if (mask != nullptr && x < mask->width() && y < mask->height() && mask->row(y)[at].alpha > 0) continue;
      ++cell(x / cell_side_, y / cell_side_);
      ++left_;
    }
  }
  left_ += expected.size().area() + actual.size().area() - 2 * shared.area();
}

int& ChangedPixels::cell(int column, int row) {
  return counts_[static_cast<std::size_t>(std::int64_t{row} * cells_.width + column)];
}

std::int64_t ChangedPixels::take(const PixelRect& area) {
  if (area.empty() || left_ == 0) return 0;
  const int right = std::min(cells_.width, (area.right() - 1) / cell_side_ + 1);
  const int bottom = std::min(cells_.height, (area.bottom() - 1) / cell_side_ + 1);
  std::int64_t taken = 0;
  for (int row = area.y / cell_side_; row < bottom; ++row) {
    for (int column = area.x / cell_side_; column < right; ++column) taken += std::exchange(cell(column, row), 0);
  }
  left_ -= taken;
  return taken;
}

}  // namespace offstage::golden

#pragma once

#include <cstdint>
#include <vector>

#include "image/compare/compare.hpp"

namespace offstage::golden {

/// Where two pictures differ, counted in a coarse grid, for sharing out among what may have changed them.
class ChangedPixels {
 public:
  ChangedPixels() = default;
  ChangedPixels(const image::StraightBitmap& expected, const image::StraightBitmap& actual,
                const image::Tolerance& tolerance);

  /// Counts those in or near the area that nothing has taken yet.
  std::int64_t take(const PixelRect& area);
  std::int64_t left() const { return left_; }

 private:
  int& cell(int column, int row);

  int cell_side_ = 1;
  PixelSize cells_;
  std::vector<int> counts_;
  std::int64_t left_ = 0;
};

}  // namespace offstage::golden

#pragma once

#include <cstddef>
#include <vector>

#include "geometry/rect.hpp"

namespace offstage::image {

/// Gathers pixels into rectangles round separate groups. Pixels with fewer than 8 between them are in one group.
class RegionFinder {
 public:
  /// While there are more than this, the distance that joins groups doubles.
  static constexpr std::size_t max_regions = 1'000;

  /// All that is added lies in `area`.
  explicit RegionFinder(PixelRect area) : RegionFinder(area, first_cell_side) {}

  /// The pixels of a row from `left` up to `right`.
  void add(int y, int left, int right);

  /// From the top down.
  std::vector<PixelRect> regions() const;

 private:
  static constexpr int first_cell_side = 8;

  RegionFinder(PixelRect area, int cell_side);

  /// For a rectangle that lies in one cell.
  void add_to_cell(const PixelRect& rect);
  std::vector<PixelRect> groups() const;
  RegionFinder coarser() const;

  PixelRect area_;
  int cell_side_;
  PixelSize grid_;
  std::vector<PixelRect> cells_;  ///< Round the pixels in each.
};

}  // namespace offstage::image

#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace offstage::raster {

/// Adds up the exact area that boundaries enclose in one row of pixels, and writes it as bytes.
class Row {
 public:
  /// Boundaries stay between `left` and `right`, which may lie outside the mask.
  Row(double left, double right);

  /// All to the right of a straight boundary between two values of x gains `height`, which is negative to leave.
  void add(double from, double to, double height);
  /// Says where boundaries have been added. Calls go from left to right.
  void mark(double left, double right);
  /// Leaves uncovered pixels as they are, and starts the next row.
  void write(std::span<std::uint8_t> pixels);

 private:
  struct Marked {
    int begin;
    int end;
  };

  int cell_of(double x) const { return static_cast<int>(x - first_); }

  int first_;                  ///< The pixel of the first cell.
  std::vector<double> steps_;  ///< How much more each cell is covered than the one before it.
  std::vector<Marked> marked_;
};

}  // namespace offstage::raster

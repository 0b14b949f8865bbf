#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace offstage::raster {

/// All to the right of a straight boundary between two values of x, which are not negative, gains `height`.
/// `steps` hold how much more each cell is covered than the one before it.
template <class Real>
void add_boundary(Real* steps, Real left, Real right, Real height) {
  const auto deposit = [steps](int cell, Real middle, Real part) {
    const Real spilled = part * (middle - static_cast<Real>(cell));
    steps[cell] += part - spilled;
    steps[cell + 1] += spilled;
  };
  int cell = static_cast<int>(left);
  if (const int last = static_cast<int>(right); cell < last) {
    const Real rise = height / (right - left);
    for (; cell < last; ++cell) {
      const auto end = static_cast<Real>(cell + 1);
      deposit(cell, (left + end) / 2, rise * (end - left));
      left = end;
    }
    height = rise * (right - left);
  }
  deposit(cell, (left + right) / 2, height);
}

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

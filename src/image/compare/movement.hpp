#pragma once

#include <span>
#include <vector>

#include "image/compare/compare.hpp"

namespace offstage::image {

/// Stands for the source of a row that only the actual picture has.
inline constexpr int no_row = -1;

/// For each of the actual picture's rows, the expected picture's that it is.
std::vector<int> source_rows(std::span<const RowChange> changes, int actual_height);

struct RowPart {
  int y = 0;
  int left = 0;
  int right = 0;
};

/// The expected picture, moved as a breakdown says, at the size of the actual one, which is as wide.
class MovedPicture {
 public:
  MovedPicture(const Comparand& expected, const Comparand& actual, const Breakdown& breakdown);

  Comparand comparand() const { return {bitmap_, deep_}; }
  /// What was inserted, or came in over an edge. There it holds the actual picture's pixels.
  std::span<const RowPart> new_parts() const { return new_parts_; }
  /// Where rows were removed.
  std::span<const RowPart> seams() const { return seams_; }

 private:
  RowPart moving_part(int y, const Breakdown& breakdown) const;
  void fill(RowPart part, const Comparand& source, int source_y, int dx);

  StraightBitmap bitmap_;
  DeepPixels deep_;
  std::vector<RowPart> new_parts_;
  std::vector<RowPart> seams_;
};

}  // namespace offstage::image

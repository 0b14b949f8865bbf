#pragma once

#include <optional>
#include <vector>

#include "geometry/rect.hpp"

namespace offstage::image {

/// How far the actual picture lies to the right of the expected one, and below it.
struct Shift {
  int dx = 0;
  int dy = 0;

  friend constexpr bool operator==(Shift, Shift) = default;
};

/// Rows of pixels that only one of the pictures has. One of the counts is 0.
struct RowChange {
  int at = 0;  ///< In the expected picture: the first row removed, or the row that the inserted ones come before.
  int inserted = 0;
  int removed = 0;

  friend constexpr bool operator==(RowChange, RowChange) = default;
};

/// A difference taken apart into what moved and what is left. It has no say in the verdict.
struct Breakdown {
  /// Round the separate changes that are left once `shift` or `rows` is allowed for, in the actual picture.
  std::vector<PixelRect> regions;
  std::optional<Shift> shift;
  std::vector<RowChange> rows;  ///< From the top down. Empty if there is a shift.
  /// What `rows` left in place, such as a sidebar. Each starts at the top-left or the top-right corner.
  std::vector<PixelRect> unmoved;

  bool has_movement() const { return shift || !rows.empty(); }
};

}  // namespace offstage::image

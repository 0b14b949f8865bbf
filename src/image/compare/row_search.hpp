#pragma once

#include <span>
#include <vector>

#include "image/bitmap.hpp"
#include "image/compare/breakdown.hpp"

/// Both take two pictures of one width.
namespace offstage::image {

/// The insertions and removals that line up most of the pictures' edges, in the columns of `bounds`. They add up to
/// the change in height, so what is pushed over the bottom is removed.
std::vector<RowChange> likeliest_rows(const StraightBitmap& expected, const StraightBitmap& actual,
                                      const PixelRect& bounds);

/// The parts at the left and the right that stayed where they were, for `Breakdown::unmoved`.
std::vector<PixelRect> unmoved_sides(const StraightBitmap& expected, const StraightBitmap& actual,
                                     std::span<const RowChange> rows);

}  // namespace offstage::image

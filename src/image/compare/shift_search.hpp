#pragma once

#include <optional>

#include "image/compare/compare.hpp"

namespace offstage::image {

inline constexpr int max_shift = 16;

/// The shift that explains most of a sample of the edges that differ within `bounds`, if it explains half. It may yet
/// be that only a part moved. The pictures are of one size.
std::optional<Shift> likeliest_shift(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance,
                                     const PixelRect& bounds);

}  // namespace offstage::image

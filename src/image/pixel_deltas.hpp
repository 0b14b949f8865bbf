#pragma once

#include <cstdint>
#include <span>

#include "image/bitmap.hpp"
#include "image/simd.hpp"

namespace offstage::image {

/// Fills `deltas` with each pixel's largest change in any channel, and returns the largest of all. Two pixels of zero
/// alpha are equal. The rows are at least as long as `deltas`.
int pixel_deltas(std::span<const Rgba8> first, std::span<const Rgba8> second, std::span<std::uint8_t> deltas,
                 Simd simd = best_simd());

}  // namespace offstage::image

#pragma once

#include <cstdint>
#include <span>

#include "base/simd.hpp"
#include "image/bitmap.hpp"
#include "image/deep_pixels.hpp"

namespace offstage::image {

/// Fills `deltas` with each pixel's largest change in any channel, and returns the largest of all. Two pixels of zero
/// alpha are equal. The rows are at least as long as `deltas`.
int pixel_deltas(std::span<const Rgba8> first, std::span<const Rgba8> second, std::span<std::uint8_t> deltas,
                 Simd simd = best_simd());

/// The same for one pixel of 16 bits a channel, in levels of 255, rounded up so that any change shows.
std::uint8_t deep_delta(const Rgba16& first, const Rgba16& second);

}  // namespace offstage::image

#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "base/simd.hpp"
#include "image/bitmap.hpp"
#include "image/weights.hpp"

/// The inner loops of resampling. A row of floats has four for each pixel, from 0 to 255.
namespace offstage::image {

/// Rows are filtered along their length this many at a time, to share the work on the weights.
inline constexpr int band_rows = 4;
using Band = std::array<float*, band_rows>;

/// `out` becomes the weighted sum of rows that start at `top` and lie `stride` pixels apart.
void sum_pixel_rows(const Rgba8* top, std::size_t stride, std::span<const float> weights, std::span<float> out,
                    Simd simd);

/// `out` becomes the weighted sum of `rows`, rounded, with no colour above its alpha.
void sum_float_rows(const float* const* rows, std::span<const float> weights, std::span<Rgba8> out, Simd simd);

/// Filters each row along its length. One more pixel, of any finite value, must lie past the end of each input.
void filter_band(const Band& in, const Weights& weights, const Band& out, Simd simd);

}  // namespace offstage::image

#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "base/simd.hpp"
#include "image/bitmap.hpp"
#include "image/weights.hpp"

/// The inner loops of resampling. Rows on the way are floats on the source's scale: to 255 for bytes, to 1 for floats.
namespace offstage::image {

/// Rows are filtered along their length this many at a time, to share the work on the weights.
inline constexpr int band_rows = 4;
using Band = std::array<FloatPixel*, band_rows>;

/// This many pixels, of any finite value, must lie past the end of each row on the way.
inline constexpr std::size_t spare_pixels = 8;

/// `out` becomes the weighted sum of rows that start at `top` and lie `stride` pixels apart.
void sum_source_rows(const Rgba8* top, std::size_t stride, std::span<const float> weights, std::span<FloatPixel> out,
                     Simd simd);
void sum_source_rows(const FloatPixel* top, std::size_t stride, std::span<const float> weights,
                     std::span<FloatPixel> out, Simd simd);

/// Filters each row along its length.
void filter_band(const Band& in, const Weights& weights, const Band& out, Simd simd);

/// `out` becomes the weighted sum of `rows`, rounded, with no colour above its alpha.
void sum_filtered_rows(const FloatPixel* const* rows, std::span<const float> weights, std::span<Rgba8> out, Simd simd);
/// `out` becomes the weighted sum of `rows`, kept from 0 to 1.
void sum_filtered_rows(const FloatPixel* const* rows, std::span<const float> weights, std::span<FloatPixel> out,
                       Simd simd);

}  // namespace offstage::image

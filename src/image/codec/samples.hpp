#pragma once

#include <cstdint>
#include <span>

#include "base/simd.hpp"
#include "image/bitmap.hpp"

namespace offstage::image {

/// Pixels as files hold them: RGB for 3 `channels`, straight RGBA for 4.
void to_samples(std::span<const Rgba8> pixels, int channels, std::uint8_t* samples);

/// Between pixels and three bytes for each.
void drop_alpha(std::span<const Rgba8> pixels, std::uint8_t* rgb, Simd simd);
void add_alpha(const std::uint8_t* rgb, std::span<Rgba8> pixels, Simd simd);

}  // namespace offstage::image

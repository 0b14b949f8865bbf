#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "image/bitmap.hpp"

// The CPU draws a patch in short runs of one row, which it holds as floats with a plane for each channel.
namespace offstage::render {

/// Loops take this many pixels at a time, and so go a little past the end of a run, into spare room.
inline constexpr int lanes = 8;
inline constexpr int longest_run = 256;

constexpr int in_whole_lanes(int count) { return (count + lanes - 1) / lanes * lanes; }

using Plane = std::array<float, longest_run>;
using PackedRun = std::array<std::uint32_t, longest_run>;  ///< Each is an image::Rgba8.

/// Red, green, blue and alpha: premultiplied, from 0 to 1.
struct alignas(32) Planes : std::array<Plane, 4> {};

// The standard ones return references, which keep a loop from becoming vector code.
inline float min(float a, float b) { return a < b ? a : b; }
inline float max(float a, float b) { return a > b ? a : b; }
inline float in_unit(float value) { return min(max(value, 0), 1); }

constexpr unsigned shift_of(unsigned channel) {
  return 8 * (std::endian::native == std::endian::little ? channel : 3 - channel);
}

/// Rounds as GL does: to the nearest level, and a half to the even one.
inline std::uint32_t packed(float red, float green, float blue, float alpha) {
  const auto level = [](float value) { return std::bit_cast<std::uint32_t>(in_unit(value) * 255 + 0x1p23F) & 255; };
  return level(red) << shift_of(0) | level(green) << shift_of(1) | level(blue) << shift_of(2) |
         level(alpha) << shift_of(3);
}

inline image::Rgba8 packed(const std::array<float, 4>& color) {
  return std::bit_cast<image::Rgba8>(packed(color[0], color[1], color[2], color[3]));
}

inline float unpacked(std::uint32_t pixel, unsigned channel) {
  return static_cast<float>(static_cast<int>(pixel >> shift_of(channel) & 255)) * (1.0F / 255);
}

}  // namespace offstage::render

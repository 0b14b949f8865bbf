#pragma once

#include <algorithm>
#include <array>

#include "geometry/affine.hpp"

namespace offstage::render {

/// Small enough that its square is still a float.
inline float narrowed(double value) { return static_cast<float>(std::clamp(value, -1e15, 1e15)); }

/// For vector code to load. Highway's Iota is a loop through memory.
inline constexpr std::array<float, 8> lane_numbers{0, 1, 2, 3, 4, 5, 6, 7};

/// A value that changes evenly over the pixels. Rows start in doubles, and go on in floats.
struct Slope {
  Vec2 rate;
  double at_origin = 0;

  static Slope x_of(const Affine& map) { return {{map.x_axis.x, map.y_axis.x}, map.origin.x}; }
  static Slope y_of(const Affine& map) { return {{map.x_axis.y, map.y_axis.y}, map.origin.y}; }

  /// At a pixel's centre.
  float at(int x, int y) const { return narrowed(rate.x * (x + 0.5) + rate.y * (y + 0.5) + at_origin); }
  float across() const { return narrowed(rate.x); }
};

}  // namespace offstage::render

#pragma once

#include <algorithm>
#include <cmath>

#include "geometry/affine.hpp"

// Between exact geometry and whole pixels.
namespace offstage::render {

/// Less than this, in pixels, is the noise of arithmetic.
inline constexpr double negligible = 1e-6;
/// Holds every pixel of every working space, with room to add two of them.
inline constexpr PixelRect all_pixels{-(1 << 28), -(1 << 28), 1 << 29, 1 << 29};

constexpr Vec2 origin_of(const PixelRect& area) { return area.rect().origin(); }

constexpr bool holds(const PixelRect& outer, const PixelRect& inner) { return intersection(outer, inner) == inner; }

/// `shift` is of whole pixels, but for noise.
inline PixelRect moved(const PixelRect& area, Vec2 shift) {
  const auto whole = [](double value) { return static_cast<int>(std::lround(std::clamp(value, -0x1p29, 0x1p29))); };
  return {area.x + whole(shift.x), area.y + whole(shift.y), area.width, area.height};
}

/// As `pixels_touched`, but not those that noise alone reaches.
inline PixelRect pixels_reached(const Rect& rect, const PixelRect& within) {
  return pixels_touched(rect.grown({-negligible, -negligible}), within);
}

/// The pixels whose centres lie in `rect`. A centre on the left or top edge does.
inline PixelRect pixels_centred(const Rect& rect, const PixelRect& within) {
  const auto snap = [](double edge) { return std::ceil(edge - 0.5 - negligible); };
  return pixels_touched({snap(rect.left), snap(rect.top), snap(rect.right), snap(rect.bottom)}, within);
}

inline bool is_whole(double value) { return std::abs(value - std::round(value)) < negligible; }

inline bool is_whole(const Rect& rect) {
  return is_whole(rect.left) && is_whole(rect.top) && is_whole(rect.right) && is_whole(rect.bottom);
}

/// Whether it only moves pixels, by whole pixels.
inline bool is_whole_shift(const Affine& map) {
  constexpr double slack = 1e-10;
  return length(map.x_axis - Vec2{1, 0}) < slack && length(map.y_axis - Vec2{0, 1}) < slack && is_whole(map.origin.x) &&
         is_whole(map.origin.y);
}

/// `outer * inner`, upright if it is so but for noise, as when one undoes the other's turn.
inline Affine compose(const Affine& outer, const Affine& inner) {
  const auto tidy = [](Vec2 axis) {
    const double noise = 1e-13 * (std::abs(axis.x) + std::abs(axis.y));
    return Vec2{std::abs(axis.x) < noise ? 0 : axis.x, std::abs(axis.y) < noise ? 0 : axis.y};
  };
  const Affine both = outer * inner;
  return {tidy(both.x_axis), tidy(both.y_axis), both.origin};
}

/// How fast each coordinate of the result changes for a step of one, in the direction where it is fastest.
inline Vec2 rates(const Affine& map) {
  return {length({map.x_axis.x, map.y_axis.x}), length({map.x_axis.y, map.y_axis.y})};
}

/// Takes `from`, which is not empty, to `to`.
constexpr Affine between(const Rect& from, const Rect& to) {
  const Vec2 scale = to.size() / from.size();
  return {{scale.x, 0}, {0, scale.y}, to.origin() - from.origin() * scale};
}

}  // namespace offstage::render

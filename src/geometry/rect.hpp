#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "geometry/vec2.hpp"

namespace offstage {

/// From (left, top), the corner with the lower coordinates, to (right, bottom).
struct Rect {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  static constexpr Rect of(Vec2 origin, Vec2 size) {
    return {origin.x, origin.y, origin.x + size.x, origin.y + size.y};
  }

  constexpr double width() const { return right - left; }
  constexpr double height() const { return bottom - top; }
  constexpr Vec2 origin() const { return {left, top}; }
  constexpr Vec2 size() const { return {width(), height()}; }
  constexpr Vec2 center() const { return {(left + right) / 2, (top + bottom) / 2}; }
  /// True of one that holds a NaN too.
  constexpr bool empty() const { return !(right > left) || !(bottom > top); }

  constexpr Rect moved(Vec2 by) const { return {left + by.x, top + by.y, right + by.x, bottom + by.y}; }
  constexpr Rect grown(Vec2 by) const { return {left - by.x, top - by.y, right + by.x, bottom + by.y}; }
  constexpr Rect including(Vec2 p) const {
    return {std::min(left, p.x), std::min(top, p.y), std::max(right, p.x), std::max(bottom, p.y)};
  }

  friend constexpr bool operator==(const Rect&, const Rect&) = default;
};

constexpr Rect intersection(const Rect& a, const Rect& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right), std::min(a.bottom, b.bottom)};
}

/// The smallest rectangle round both. An empty one adds nothing.
constexpr Rect hull(const Rect& a, const Rect& b) {
  if (a.empty()) return b;
  return b.empty() ? a : a.including(b.origin()).including({b.right, b.bottom});
}

/// The radii of a rectangle's four corners, each a quarter ellipse.
struct CornerRadii {
  constexpr CornerRadii() = default;
  constexpr CornerRadii(Vec2 all) : each{all, all, all, all} {}
  constexpr CornerRadii(double x, double y) : CornerRadii(Vec2{x, y}) {}
  constexpr explicit CornerRadii(const std::array<Vec2, 4>& clockwise) : each(clockwise) {}

  /// From the corner at (left, top), by way of (right, top).
  std::array<Vec2, 4> each{};

  friend constexpr bool operator==(const CornerRadii&, const CornerRadii&) = default;
};

/// The two radii along a side come to at most that side. With each at half, it is an ellipse.
struct RoundRect {
  Rect rect;
  CornerRadii radii;

  constexpr bool is_round() const {
    return std::ranges::any_of(radii.each, [](Vec2 corner) { return corner.x > 0 && corner.y > 0; });
  }

  friend constexpr bool operator==(const RoundRect&, const RoundRect&) = default;
};

struct PixelSize {
  int width = 0;
  int height = 0;

  constexpr std::int64_t area() const { return std::int64_t{width} * height; }
  constexpr bool empty() const { return width <= 0 || height <= 0; }
  constexpr Vec2 vec() const { return {static_cast<double>(width), static_cast<double>(height)}; }

  friend constexpr bool operator==(PixelSize, PixelSize) = default;
};

/// Whole pixels, counted from the top-left.
struct PixelRect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  static constexpr PixelRect of(PixelSize size) { return {0, 0, size.width, size.height}; }

  constexpr int right() const { return x + width; }
  constexpr int bottom() const { return y + height; }
  constexpr PixelSize size() const { return {width, height}; }
  constexpr bool empty() const { return size().empty(); }
  constexpr Rect rect() const { return Rect::of({static_cast<double>(x), static_cast<double>(y)}, size().vec()); }

  friend constexpr bool operator==(const PixelRect&, const PixelRect&) = default;
};

/// All zeros if they do not meet.
constexpr PixelRect intersection(const PixelRect& a, const PixelRect& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  const PixelRect part{x, y, std::min(a.right(), b.right()) - x, std::min(a.bottom(), b.bottom()) - y};
  return part.empty() ? PixelRect{} : part;
}

constexpr PixelRect hull(const PixelRect& a, const PixelRect& b) {
  if (b.empty()) return a;
  if (a.empty()) return b;
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

/// The pixels of `within` that `rect` touches. `rect` may be of any size.
inline PixelRect pixels_touched(const Rect& rect, const PixelRect& within) {
  const Rect part = intersection(rect, within.rect());
  if (rect.empty() || part.empty()) return {};
  const int x = static_cast<int>(std::floor(part.left));
  const int y = static_cast<int>(std::floor(part.top));
  return {x, y, static_cast<int>(std::ceil(part.right)) - x, static_cast<int>(std::ceil(part.bottom)) - y};
}

}  // namespace offstage

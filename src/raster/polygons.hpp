#pragma once

#include <span>
#include <vector>

#include "raster/view.hpp"

namespace offstage::raster {

/// More than limits::outline_points in one shape are bad input.
void check_outline_points(std::size_t count);

/// Closed polygons in a mask's pixels, cut down to the mask.
class Polygons {
 public:
  /// Drops them all, and keeps the memory.
  void reset(const View& view);

  /// The open polygon's next corner, in the path's space.
  [[gnu::always_inline, gnu::flatten]] void add(Vec2 point) { open_.push_back(to_mask_.point(point)); }
  void close();

  const Rect& window() const { return window_; }
  std::size_t point_count() const { return points_.size(); }
  std::size_t size() const { return ends_.size(); }
  std::span<const Vec2> operator[](std::size_t index) const;

 private:
  void keep_side(double Vec2::* axis, double edge, double inwards);

  Affine to_mask_;
  Rect window_;
  std::vector<Vec2> open_;
  std::vector<Vec2> spare_;
  std::vector<Vec2> points_;
  std::vector<std::size_t> ends_;
};

}  // namespace offstage::raster

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/path.hpp"
#include "raster/polygons.hpp"

namespace offstage::raster {

/// A shape's outline in fixed point, from the corner of its mask and wholly inside it. Any thread may scan any rows of
/// it.
class EdgeList {
 public:
  static constexpr int fraction_bits = 10;
  static constexpr int one = 1 << fraction_bits;

  struct Point {
    std::int32_t x;
    std::int32_t y;
  };
  /// A stretch of one polygon, so that a scan passes over the parts that miss its rows.
  struct Chain {
    std::uint32_t first;  ///< Among the points.
    std::uint32_t last;
    std::int32_t top;
    std::int32_t bottom;
  };

  static constexpr int slope_bits = 28;
  static std::int64_t slope_of(Point upper, Point lower) {
    return static_cast<std::int64_t>(static_cast<double>(lower.x - upper.x) / (lower.y - upper.y) * (1 << slope_bits));
  }
  static std::int32_t x_along(Point upper, std::int64_t slope, std::int32_t y) {
    return upper.x + static_cast<std::int32_t>((slope * (y - upper.y) + (1 << (slope_bits - 1))) >> slope_bits);
  }

  EdgeList() = default;
  /// Edges that cross too many rows are bad input.
  EdgeList(const Polygons& polygons, FillRule rule, bool may_tangle);

  /// Vector code may read this many points past the last of a chain.
  static constexpr std::size_t spare_points = 8;

  std::span<const Point> points() const { return points_; }
  std::span<const Chain> chains() const { return chains_; }
  /// In pixels.
  Rect bounds() const;
  FillRule rule() const { return rule_; }
  /// Whether edges may run along each other, so that they must be untangled before they are added up.
  bool may_tangle() const { return may_tangle_; }
  void set_may_tangle(bool may_tangle) { may_tangle_ = may_tangle; }

 private:
  std::vector<Point> points_;
  std::vector<Chain> chains_;
  FillRule rule_ = FillRule::nonzero;
  bool may_tangle_ = false;
};

}  // namespace offstage::raster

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

  EdgeList() = default;
  /// Edges that cross too many rows are bad input.
  EdgeList(const Polygons& polygons, FillRule rule);

  std::span<const Point> points() const { return points_; }
  std::span<const Chain> chains() const { return chains_; }
  FillRule rule() const { return rule_; }

 private:
  std::vector<Point> points_;
  std::vector<Chain> chains_;
  FillRule rule_ = FillRule::nonzero;
};

}  // namespace offstage::raster

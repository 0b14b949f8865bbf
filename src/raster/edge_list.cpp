#include "raster/edge_list.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::raster {

EdgeList::EdgeList(const Polygons& polygons, FillRule rule, bool may_tangle) : rule_(rule), may_tangle_(may_tangle) {
  constexpr std::uint32_t chain_edges = 16;
  const Rect mask = polygons.window();
  const auto fixed = [&](Vec2 point) {
    const auto rounded = [](double value, double side) {
      // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative.
      return static_cast<std::int32_t>(std::min(std::max(0.0, value), side) * one + 0.5);
    };
    return Point{rounded(point.x, mask.right), rounded(point.y, mask.bottom)};
  };
  points_.reserve(polygons.point_count() + polygons.size() + spare_points);
  chains_.reserve(polygons.point_count() / chain_edges + polygons.size());
  std::int64_t height = 0;
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    auto first = static_cast<std::uint32_t>(points_.size());
    const std::span<const Vec2> polygon = polygons[i];
    points_.resize(first + polygon.size());
    Point* const own = &points_[first];
#pragma omp simd
    for (std::size_t next = 0; next < polygon.size(); ++next) own[next] = fixed(polygon[next]);
    points_.push_back(points_[first]);
    for (const auto end = static_cast<std::uint32_t>(points_.size() - 1); first < end; first += chain_edges) {
      Chain chain{first, std::min(first + chain_edges, end), points_[first].y, points_[first].y};
      for (std::uint32_t next = first + 1; next <= chain.last; ++next) {
        chain.top = std::min(chain.top, points_[next].y);
        chain.bottom = std::max(chain.bottom, points_[next].y);
        height += std::abs(points_[next].y - points_[next - 1].y);
      }
      chains_.push_back(chain);
    }
  }
  if (!points_.empty()) points_.insert(points_.end(), spare_points, points_.back());
  if (const std::int64_t rows = height / one; static_cast<double>(rows) > limits::edge_rows) {
    throw bad_input("the shape's edges cross {} rows of pixels in all, over the limit of {}", rows, limits::edge_rows);
  }
}

Rect EdgeList::bounds() const {
  if (points_.empty()) return {};
  const auto [left, right] = std::ranges::minmax(points_, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(points_, {}, &Point::y);
  return {1.0 * left.x / one, 1.0 * top.y / one, 1.0 * right.x / one, 1.0 * bottom.y / one};
}

}  // namespace offstage::raster

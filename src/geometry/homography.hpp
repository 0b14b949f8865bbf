#pragma once

#include <array>
#include <optional>

#include "geometry/affine.hpp"

namespace offstage {

/// A map of the plane as a camera sees it: (x, y, 1) times the matrix gives (x w, y w, w). Where w is not above 0, a
/// point lies behind the camera. In `a * b`, b applies first.
struct Homography {
  std::array<std::array<double, 3>, 3> rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  static constexpr Homography of(const Affine& map) {
    return {{{{map.x_axis.x, map.y_axis.x, map.origin.x}, {map.x_axis.y, map.y_axis.y, map.origin.y}, {0, 0, 1}}}};
  }

  constexpr double row_times(std::size_t row, Vec2 p) const {
    return rows[row][0] * p.x + rows[row][1] * p.y + rows[row][2];
  }
  constexpr double depth(Vec2 p) const { return row_times(2, p); }
  constexpr Vec2 point(Vec2 p) const { return Vec2{row_times(0, p), row_times(1, p)} / depth(p); }

  /// The affine map that it is like near a point.
  constexpr Affine near(Vec2 p) const {
    const Vec2 to = point(p);
    const auto axis = [&](std::size_t column) {
      return (Vec2{rows[0][column], rows[1][column]} - to * rows[2][column]) / depth(p);
    };
    const Affine linear{axis(0), axis(1), {}};
    return {linear.x_axis, linear.y_axis, to - linear.offset(p)};
  }

  /// Nothing if it shows the plane edge on. What is in front stays in front.
  constexpr std::optional<Homography> inverse() const {
    const auto cofactor = [&](std::size_t row, std::size_t column) {
      const auto at = [&](std::size_t down, std::size_t across) {
        return rows[(row + down) % 3][(column + across) % 3];
      };
      return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
    };
    const double determinant = rows[0][0] * cofactor(0, 0) + rows[0][1] * cofactor(0, 1) + rows[0][2] * cofactor(0, 2);
    if (!(determinant > 1e-100 || determinant < -1e-100)) return std::nullopt;
    Homography inverted;
    for (std::size_t i = 0; i < 9; ++i) inverted.rows[i / 3][i % 3] = cofactor(i % 3, i / 3) / determinant;
    return inverted;
  }

  friend constexpr Homography operator*(const Homography& a, const Homography& b) {
    Homography product;
    for (std::size_t i = 0; i < 9; ++i) {
      const auto& row = a.rows[i / 3];
      product.rows[i / 3][i % 3] = row[0] * b.rows[0][i % 3] + row[1] * b.rows[1][i % 3] + row[2] * b.rows[2][i % 3];
    }
    return product;
  }
};

}  // namespace offstage

#pragma once

#include "geometry/affine.hpp"

namespace offstage::raster {

/// How far a disc of `radius` reaches along each axis once it is transformed.
inline Vec2 reach_of(double radius, const Affine& transform) {
  return Vec2{length({transform.x_axis.x, transform.y_axis.x}), length({transform.x_axis.y, transform.y_axis.y})} *
         radius;
}

/// The part of a path's space that a mask shows. Detail is spent only there.
struct View {
  /// How far a polygon may stray from the true outline, in pixels.
  static constexpr double pixel_tolerance = 0.02;

  Affine to_mask;
  Rect mask;
  Vec2 unit_reach = reach_of(1, to_mask);
  /// In the path's own units.
  double tolerance = pixel_tolerance / std::max(unit_reach.x, unit_reach.y);

  /// Whether anything within `margin` of `box`, both in the path's units, may lie on the mask.
  bool sees(const Rect& box, double margin) const {
    const Rect seen = to_mask.bounds(box).grown(unit_reach * margin);
    return seen.left <= mask.right && seen.right >= mask.left && seen.top <= mask.bottom && seen.bottom >= mask.top;
  }
};

}  // namespace offstage::raster

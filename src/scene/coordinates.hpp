#pragma once

#include <cstdint>

#include "geometry/affine.hpp"
#include "spec/codec.hpp"

namespace offstage::scene {

/// `image` has its origin at the top-left and y down; `cocos` at the bottom-left and y up.
enum class Coordinates : std::uint8_t { image, cocos };

/// The sign that turns a scene's y into one that runs down the screen.
constexpr double downwards(Coordinates coordinates) { return coordinates == Coordinates::image ? 1 : -1; }

/// Between a scene's coordinates and those of a picture, which count down from the top of `box`. It is its own
/// inverse, and the only y flip there is.
constexpr Affine upright(Coordinates coordinates, const Rect& box) {
  if (coordinates == Coordinates::image) return {};
  return {{1, 0}, {0, -1}, {0, box.top + box.bottom}};
}

/// The radii of a shape once it is mirrored along x, y or both.
constexpr CornerRadii mirrored(const CornerRadii& radii, bool along_x, bool along_y) {
  // Counted clockwise, the corner across is at i ^ 1, and the one above or below at i ^ 3.
  const unsigned swap = (along_x ? 1U : 0U) ^ (along_y ? 3U : 0U);
  return CornerRadii({radii.each[swap], radii.each[1 ^ swap], radii.each[2 ^ swap], radii.each[3 ^ swap]});
}

/// Between a shape in a scene's coordinates and the same as a picture sees it.
constexpr RoundRect upright_shape(Coordinates coordinates, const RoundRect& shape) {
  return {shape.rect, mirrored(shape.radii, false, coordinates == Coordinates::cocos)};
}

}  // namespace offstage::scene

template <>
inline constexpr auto offstage::spec::names_of<offstage::scene::Coordinates> = names("image", "cocos");

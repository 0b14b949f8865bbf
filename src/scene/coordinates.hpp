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

}  // namespace offstage::scene

template <>
inline constexpr auto offstage::spec::names_of<offstage::scene::Coordinates> = names("image", "cocos");

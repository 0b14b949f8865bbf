#pragma once

#include "scene/coordinates.hpp"
#include "scene/node.hpp"

namespace offstage::scene {

/// Where a node is at one instant, or the canvas that nodes are placed on.
struct Placement {
  const Node* node = nullptr;
  Coordinates coordinates = Coordinates::image;
  Instant when;
  Box box;
  Affine world;  ///< From local space to frame space.

  /// `to_frame` takes the canvas's pixels, counted from its top-left, to frame space.
  static Placement of_canvas(PixelSize size, Coordinates coordinates, const Affine& to_frame, const Instant& when);

  Placement place(const Node& child) const;
  /// From the box as a picture sees it, y down, to frame space.
  Affine upright_world() const { return world * upright(coordinates, box.shape.rect); }
};

}  // namespace offstage::scene

#pragma once

#include <memory>
#include <vector>

#include "scene/coordinates.hpp"
#include "scene/layout/flex.hpp"
#include "scene/node.hpp"

namespace offstage::scene {

/// Where a node is at one instant. With no node, it is the canvas, or a brush's point that a stamp is placed on.
struct Placement {
  const Node* node = nullptr;
  const Placement* parent = nullptr;  ///< Outlives this.
  Coordinates coordinates = Coordinates::image;
  Instant when;
  Box box;
  Affine world;                                          ///< From local space to frame space.
  Vec2 shift;                                            ///< Of a brush's point.
  Room room;                                             ///< What the box was worked out in.
  std::shared_ptr<Flex> flex;                            ///< Shared by a nest of layouts.
  std::shared_ptr<const std::vector<LayoutSlot>> slots;  ///< One for each child, if the node has a layout.

  /// `to_frame` takes the canvas's pixels, counted from its top-left, to frame space.
  static Placement of_canvas(PixelSize size, Coordinates coordinates, const Affine& to_frame, const Instant& when);

  Placement place(const Node& child) const;
  /// A point of local space, with a seed of its own.
  Placement place_point(Vec2 at, Seed seed) const;

  /// Null for a child that no layout places.
  const LayoutSlot* slot_of(const Node& child) const;

  /// From the box as a picture sees it, y down, to frame space.
  Affine upright_world() const { return world * upright(coordinates, box.shape.rect); }
};

/// A placement and all its ancestors, worked out again for another instant.
class Lineage {
 public:
  Lineage(const Placement& placement, const Instant& when);
  Lineage(const Lineage&) = delete;
  Lineage& operator=(const Lineage&) = delete;
  ~Lineage() = default;

  const Placement& placement() const { return from_canvas_.back(); }
  bool is_visible() const;

 private:
  void add(const Placement& original, const Instant& when, std::size_t depth);

  std::vector<Placement> from_canvas_;
};

inline bool is_whole_frame(const Instant& when) {
  return std::abs(when.seconds - when.at_frame(when.frame).seconds) <= animation::time_tolerance;
}

}  // namespace offstage::scene

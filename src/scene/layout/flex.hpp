#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "scene/node.hpp"

namespace offstage::scene {

/// What a layout gives one child.
struct Slot {
  Room room;
  Vec2 corner;  ///< Of the child's box, from the top-left of the parent's.
};

/// Works out layouts at one instant. Nested layouts ask the same questions many times, so it remembers its answers.
class Flex {
 public:
  /// The node's box, which hugs its children if it has a layout and no size.
  Box measure(const Node& node, const Room& room);
  /// A slot for each child of a node that has a layout, once its box is known.
  std::vector<Slot> arrange(const Node& node, Vec2 size, const Instant& when);

 private:
  std::map<std::pair<const Node*, std::array<double, 3>>, Box> answers_;
};

}  // namespace offstage::scene

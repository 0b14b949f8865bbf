#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "scene/node.hpp"

namespace offstage::scene {

/// What a layout gives one child.
struct LayoutSlot {
  Room room;
  Vec2 corner;  ///< Of the child's box, from the top-left of the parent's.
};

/// Works out layouts at one instant. Nested layouts ask the same questions many times, so it remembers its answers.
class Flex {
 public:
  /// The node's box, which hugs its children if it has a layout, on each side that it does not give.
  Box measure(const Node& node, const Room& room) { return measure_freely(node, limit(node, room)); }
  /// The same without its `min_size` and `max_size`.
  Box measure_freely(const Node& node, Room room);
  /// `room`, with each side imposed that would pass the node's `min_size` or `max_size`.
  Room limit(const Node& node, Room room);
  /// From the top of its box. That of a node with no text is its bottom.
  double baseline(const Node& node, const Room& room);
  /// A slot for each child of a node that has a layout, once its box is known.
  std::vector<LayoutSlot> arrange(const Node& node, Vec2 size, const Instant& when);

 private:
  using Question = std::pair<const Node*, std::array<double, 3>>;

  void count_trial() const;

  std::map<Question, Box> boxes_;
  std::map<Question, double> baselines_;
};

}  // namespace offstage::scene

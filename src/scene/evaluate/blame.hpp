#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "draw/display_list.hpp"

namespace offstage::scene {

struct Node;
struct Scene;

/// A scene's nodes by their indices. A stamp's index gives its brush.
class NodeFinder {
 public:
  explicit NodeFinder(const Scene& scene);

  const Node* find(draw::NodeIndex index) const;

 private:
  std::vector<const Node*> nodes_;
};

/// What messages call a node.
std::string name_of(const Node& node);

/// An error that arose in evaluating or drawing the scene, with the scene's file and the node at fault in it.
/// That is the node which a `draw::ItemError` points to, else `suspect`. What has a place already is left as it is.
Error blame(const Error& error, const Scene& scene, const Node* suspect = nullptr);

}  // namespace offstage::scene

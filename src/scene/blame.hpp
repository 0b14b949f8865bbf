#pragma once

#include <string>

#include "base/error.hpp"

namespace offstage::scene {

struct Node;
struct Scene;

/// What messages call a node.
std::string name_of(const Node& node);

/// An error that arose in evaluating or drawing the scene, with the scene's file and the node at fault in it.
/// That is the node which a `draw::ItemError` points to, else `suspect`. What has a place already is left as it is.
Error blame(const Error& error, const Scene& scene, const Node* suspect = nullptr);

}  // namespace offstage::scene

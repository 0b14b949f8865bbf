#include "scene/evaluate/blame.hpp"

#include <algorithm>

#include "base/strings/spelling.hpp"
#include "draw/item_error.hpp"
#include "scene/scene.hpp"

namespace offstage::scene {
namespace {

void gather(std::span<const Node> nodes, std::vector<const Node*>& all) {
  for (const Node& node : nodes) {
    all.push_back(&node);
    if (node.mask) gather({node.mask.get(), 1}, all);
    gather(node.children, all);
  }
}

}  // namespace

NodeFinder::NodeFinder(const Scene& scene) {
  gather(scene.nodes, nodes_);
  for (const Texture& texture : scene.textures) gather(texture.nodes, nodes_);
  std::ranges::sort(nodes_, {}, &Node::index);
}

/// Nodes are numbered as they are read, so a brush's stamp and all in it come next after a node of the tree.
const Node* NodeFinder::find(draw::NodeIndex index) const {
  const auto later = std::ranges::upper_bound(nodes_, index, {}, &Node::index);
  return later == nodes_.begin() ? nullptr : *(later - 1);
}

std::string name_of(const Node& node) {
  if (!node.id.empty()) return "the node " + in_quotes(node.id);
  return fmt::format("{} {} with no id", node.type.starts_with('e') ? "an" : "a", node.type);
}

Error blame(const Error& error, const Scene& scene, const Node* suspect) {
  if (const auto* item = dynamic_cast<const draw::ItemError*>(&error)) suspect = NodeFinder(scene).find(item->node());
  std::vector<Diagnostic> diagnostics = error.diagnostics();
  for (Diagnostic& diagnostic : diagnostics) {
    // One with a line, as in a shader, has a place that says enough.
    if (suspect != nullptr && error.fault() == Fault::input && diagnostic.place.line == 0 &&
        diagnostic.place.file != scene.name)
      diagnostic = {{}, fmt::format("{}: {}", name_of(*suspect), diagnostic.text())};
  }
  return Error(error.fault(), std::move(diagnostics)).at({.file = scene.name});
}

}  // namespace offstage::scene

#include "scene/blame.hpp"

#include "base/spelling.hpp"
#include "draw/item_error.hpp"
#include "scene/scene.hpp"

namespace offstage::scene {
namespace {

/// Nodes are numbered as they are read, so a brush's stamp and all in it come next after a node of the tree.
void find_latest_until(draw::NodeIndex index, std::span<const Node> nodes, const Node*& latest) {
  for (const Node& node : nodes) {
    if (node.index <= index && (latest == nullptr || latest->index < node.index)) latest = &node;
    if (node.mask) find_latest_until(index, {node.mask.get(), 1}, latest);
    find_latest_until(index, node.children, latest);
  }
}

const Node* node_numbered(draw::NodeIndex index, const Scene& scene) {
  const Node* latest = nullptr;
  find_latest_until(index, scene.nodes, latest);
  for (const Texture& texture : scene.textures) find_latest_until(index, texture.nodes, latest);
  return latest;
}

}  // namespace

std::string name_of(const Node& node) {
  if (!node.id.empty()) return "the node " + in_quotes(node.id);
  return fmt::format("{} {} with no id", node.type.starts_with('e') ? "an" : "a", node.type);
}

Error blame(const Error& error, const Scene& scene, const Node* suspect) {
  if (const auto* item = dynamic_cast<const draw::ItemError*>(&error)) suspect = node_numbered(item->node(), scene);
  std::vector<Diagnostic> diagnostics = error.diagnostics();
  for (Diagnostic& diagnostic : diagnostics) {
    if (suspect != nullptr && error.fault() == Fault::input && diagnostic.place.file.empty())
      diagnostic.message = fmt::format("{}: {}", name_of(*suspect), diagnostic.message);
  }
  return Error(error.fault(), std::move(diagnostics)).at({.file = scene.name});
}

}  // namespace offstage::scene

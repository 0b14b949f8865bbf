#include "scene/audit.hpp"

#include "scene/canvas.hpp"

namespace offstage::scene {
namespace {

void audit_nodes(std::span<const Node> nodes, const Placement& parent, spec::Reader& reader) {
  for (const Node& node : nodes) {
    if (node.visible.is_constant() && !node.visible.initial()) continue;
    const Placement placement = parent.place(node);
    if (std::optional<std::string> warning = node.content->audit(placement.room))
      reader.warn_at(node.offset, std::move(*warning));
    if (!parent.slots && (node.grow.initial() > 0 || node.absolute.initial())) {
      reader.warn_at(node.offset, R"("grow" and "absolute" do nothing, as the parent has no "layout")");
    }
    audit_nodes(node.children, placement, reader);
    if (node.mask) audit_nodes({node.mask.get(), 1}, placement, reader);
  }
}

}  // namespace

void audit(const Scene& scene, spec::Reader& reader) {
  const auto audit_canvas = [&](std::span<const Node> nodes, PixelSize size) {
    audit_nodes(nodes, place_canvas(scene, size, size.vec(), scene.instant(0)), reader);
  };
  audit_canvas(scene.nodes, scene.size);
  for (const Texture& texture : scene.textures) audit_canvas(texture.nodes, texture.size);
}

}  // namespace offstage::scene

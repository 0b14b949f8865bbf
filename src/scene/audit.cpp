#include "scene/audit.hpp"

#include "scene/canvas.hpp"

namespace offstage::scene {
namespace {

/// Keys that are allowed but do nothing there, or leave nothing to see.
void audit_keys(const Placement& placement, spec::Reader& reader) {
  constexpr double furthest_likely_anchor = 16;
  const Node& node = *placement.node;
  const auto warn = [&](std::string message) { reader.warn_at(node.offset, std::move(message)); };
  const Vec2 anchor = node.anchor.initial();
  if (!placement.box.sized && anchor != Vec2{}) {
    warn(fmt::format(R"("anchor" is a share of "size", which this {} does not have)", node.type));
  } else if (std::max(std::abs(anchor.x), std::abs(anchor.y)) >= furthest_likely_anchor) {
    warn(R"("anchor" is a share of the size, not pixels: [0.5, 0.5] is the centre)");
  }
  if (node.clip.initial() && node.content->has_box() && !placement.box.sized && placement.box.shape.rect.empty()) {
    warn(R"(its bounds have no area, so "clip" hides all of it)");
  }
  if (const Vec2 skew = node.skew.initial(); node.skew.is_constant() && direction(skew.x + skew.y).x == 0) {
    warn("a skew whose angles add up to a quarter turn flattens the node to a line");
  }
  if (!placement.parent->slots && (node.grow.initial() > 0 || node.absolute.initial())) {
    warn(R"("grow" and "absolute" do nothing, as the parent has no "layout")");
  }
}

void audit_nodes(std::span<const Node> nodes, const Placement& parent, spec::Reader& reader) {
  for (const Node& node : nodes) {
    if (node.visible.is_constant() && !node.visible.initial()) continue;
    const Placement placement = parent.place(node);
    if (std::optional<std::string> warning = node.content->audit(placement.room))
      reader.warn_at(node.offset, std::move(*warning));
    audit_keys(placement, reader);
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

#include "scene/painter.hpp"

#include <algorithm>

namespace offstage::scene {
namespace {

bool is_listed(const Node& node, const std::vector<std::string>& ids) {
  return !node.id.empty() && std::ranges::find(ids, node.id) != ids.end();
}

struct Ranked {
  double z;
  const Node* node;
};

std::vector<Ranked> in_drawing_order(std::span<const Node> nodes, const Instant& when) {
  std::vector<Ranked> ranked;
  ranked.reserve(nodes.size());
  for (const Node& node : nodes) ranked.push_back({node.z.at(when), &node});
  if (!std::ranges::is_sorted(ranked, {}, &Ranked::z)) std::ranges::stable_sort(ranked, {}, &Ranked::z);
  return ranked;
}

/// Turns one placed node into items.
class NodePainter {
 public:
  NodePainter(const Placement& placement, const Inherited& inherited)
      : placement_(placement), node_(*placement.node), when_(placement.when), inherited_(inherited) {
    inherited_.chosen = inherited.chosen || is_listed(node_, inherited.view->only);
    inherited_.tint = inherited.tint * node_.tint.at(when_).faded(node_.opacity.at(when_));
  }

  static void paint(const Node& node, const Placement& parent, const Inherited& inherited, draw::Items& items) {
    if (!node.visible.at(parent.when) || is_listed(node, inherited.view->excluded)) return;
    const Placement placement = parent.place(node);
    const NodePainter painter(placement, inherited);
    if (!node.backdrop.empty() && painter.inherited_.chosen) painter.paint_backdrop(items);
    if (painter.is_isolated()) {
      painter.paint_flattened(items);
    } else {
      painter.paint_clipped(painter.inherited_.tint, node.blend, items);
    }
  }

 private:
  bool is_isolated() const {
    return !node_.passes.empty() || node_.mask || node_.isolate.at(when_) ||
           (node_.content->is_group() && node_.blend != draw::Blend::normal());
  }

  PassSite site(PassSite::Owner owner) const { return {owner, when_, placement_.coordinates, placement_.box.size()}; }

  void paint_backdrop(draw::Items& items) const {
    draw::Backdrop backdrop{placement_.box.shape, describe(node_.backdrop, site(PassSite::Owner::backdrop))};
    if (backdrop.passes.empty()) return;
    items.push_back({std::move(backdrop),
                     placement_.upright_world(),
                     Color::white().faded(inherited_.tint.alpha),
                     {},
                     node_.index});
  }

  void paint_flattened(draw::Items& items) const {
    draw::Layer layer{.passes = describe(node_.passes, site(PassSite::Owner::node))};
    if (placement_.box.sized) layer.box = placement_.box.shape.rect;
    paint_clipped(Color::white(), draw::Blend::normal(), layer.items);
    if (layer.items.empty() && !inherited_.chosen) return;
    if (node_.mask) paint(*node_.mask, placement_, {.view = inherited_.view}, layer.mask.emplace());
    items.push_back({std::move(layer), placement_.upright_world(), inherited_.tint, node_.blend, node_.index});
  }

  void paint_clipped(const Color& tint, draw::Blend blend, draw::Items& items) const {
    if (!node_.clip.at(when_)) return paint_subtree(tint, blend, items);
    draw::Clip clip{.shape = placement_.box.shape};
    paint_subtree(tint, blend, clip.items);
    items.push_back({.what = std::move(clip), .transform = placement_.world, .node = node_.index});
  }

  void paint_subtree(const Color& tint, draw::Blend blend, draw::Items& items) const {
    Inherited passed_on = inherited_;
    passed_on.tint = node_.cascade.at(when_) ? tint : Color::white();
    const std::vector<Ranked> children = in_drawing_order(node_.children, when_);
    auto child = children.begin();
    for (; child != children.end() && child->z < 0; ++child) paint(*child->node, placement_, passed_on, items);
    if (inherited_.chosen) {
      Painter painter(placement_, tint, blend, items);
      node_.content->paint(painter);
    }
    for (; child != children.end(); ++child) paint(*child->node, placement_, passed_on, items);
  }

  const Placement& placement_;
  const Node& node_;
  const Instant& when_;
  Inherited inherited_;  ///< With the node's own part in it.
};

}  // namespace

void paint_nodes(std::span<const Node> nodes, const Placement& parent, const Inherited& inherited, draw::Items& items) {
  for (const Ranked& each : in_drawing_order(nodes, parent.when))
    NodePainter::paint(*each.node, parent, inherited, items);
}

}  // namespace offstage::scene

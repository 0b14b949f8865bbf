#pragma once

#include <span>
#include <utility>

#include "draw/display_list.hpp"
#include "scene/placement.hpp"
#include "scene/view.hpp"

namespace offstage::scene {

/// What comes down the tree from a node's ancestors, beside its placement.
struct Inherited {
  const View* view = nullptr;
  Color tint = Color::white();
  bool chosen = true;  ///< Within a subtree that the view asks for.
};

/// Adds `nodes`, placed in `parent`, to a display list.
void paint_nodes(std::span<const Node> nodes, const Placement& parent, const Inherited& inherited, draw::Items& items);

/// What a node's content draws with. It gives each item the node's transform, tint and blend.
class Painter {
 public:
  Painter(const Placement& placement, const Color& tint, draw::Blend blend, draw::Items& items)
      : placement_(placement), tint_(tint), blend_(blend), items_(items) {}

  const Instant& when() const { return placement_.when; }
  const Box& box() const { return placement_.box; }
  /// From `rect` as a picture sees it, y down, to local space.
  Affine upright(const Rect& rect) const { return scene::upright(placement_.coordinates, rect); }

  /// `what` is in local space, or in the space that `to_local` leads from.
  template <class What>
  void draw(What what, const Affine& to_local = {}) {
    items_.push_back({std::move(what), placement_.world * to_local, tint_, blend_, placement_.node->index});
  }

 private:
  const Placement& placement_;
  Color tint_;
  draw::Blend blend_;
  draw::Items& items_;
};

}  // namespace offstage::scene

#pragma once

#include <concepts>
#include <span>
#include <utility>

#include "draw/display_list.hpp"
#include "scene/evaluate/stage.hpp"
#include "scene/placement.hpp"

namespace offstage::scene {

/// Adds `nodes`, placed in `parent`, to a display list.
void paint_nodes(std::span<const Node> nodes, const Placement& parent, const Inherited& inherited, draw::Items& items);

/// Bad input if one picture cannot have that many points in its outlines and meshes.
void check_points_painted(std::int64_t points);

/// What a node's content draws with. It gives each item the node's transform, tint and blend.
class Painter {
 public:
  Painter(const Placement& placement, const Inherited& inherited, draw::Blend blend, draw::Items& items)
      : placement_(placement), inherited_(inherited), blend_(blend), items_(items) {}

  const Instant& when() const { return placement_.when; }
  const Placement& placement() const { return placement_; }
  const Room& room() const { return placement_.room; }
  const Box& box() const { return placement_.box; }
  /// From `rect` as a picture sees it, y down, to local space.
  Affine upright(const Rect& rect) const { return scene::upright(placement_.coordinates, rect); }

  /// `what` is in local space, or in the space that `to_local` leads from.
  template <class What>
  void draw(What what, const Affine& to_local = {}) {
    if constexpr (std::same_as<What, draw::Outline>) count_points(what.path->points().size());
    if constexpr (std::same_as<What, draw::Glyphs>) count_points(what.run->weight_in_points());
    if constexpr (std::same_as<What, draw::Mesh>) count_points(what.vertices.size());
    items_.push_back({std::move(what), placement_.world * to_local, inherited_.tint, blend_, placement_.node->index});
  }

  /// Draws a node with its parent's origin at a local point. Each `index` has its own randomness.
  void stamp(const Node& stamp, Vec2 at, std::uint64_t index);
  /// Counts parts of the content towards the picture's limit on nodes, past which it is bad input.
  void count_nodes(std::int64_t nodes) const;
  /// Counts an emitter's work towards the picture's limits, past which it is bad input.
  void count_particles(std::int64_t particles, std::int64_t steps);
  /// All of one of the scene's render textures, as it is now.
  draw::Source texture(std::size_t index) const;

 private:
  void count_points(std::size_t points) const;

  const Placement& placement_;
  Inherited inherited_;
  draw::Blend blend_;
  draw::Items& items_;
};

}  // namespace offstage::scene

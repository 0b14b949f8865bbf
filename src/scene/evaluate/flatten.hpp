#pragma once

#include <functional>
#include <span>

#include "scene/evaluate/stage.hpp"
#include "scene/placement.hpp"

namespace offstage::scene {

/// What a list of passes is applied to: a node's subtree, or all the nodes on a canvas.
struct PassOwner {
  PassSite::Owner kind = PassSite::Owner::node;
  /// Adds its items for any instant.
  std::function<void(const Placement&, const Inherited&, draw::Items&)> paint;
  /// Adds what lies under them, which a trail leaves out. May be absent.
  std::function<void(const Placement&, draw::Items&)> paint_background;
};

/// The owner through `passes`, as a layer for an item at `placement`. A pass over time paints the owner again,
/// with the passes before it, at each instant that it needs.
draw::Layer flatten(const PassOwner& owner, std::span<const std::shared_ptr<const Pass>> passes,
                    const Placement& placement, const Inherited& inherited);

/// An item that copies a texture, pixel for pixel, onto a target of the same size.
draw::Item copy_of(const draw::TextureId& texture, PixelSize pixels);

/// Whether any of the rising `times` falls to a frame after `first` and at or before `last`. A time falls to the
/// first frame at or after it.
bool any_time_between(std::span<const double> times, double fps, std::int64_t first, std::int64_t last);

}  // namespace offstage::scene

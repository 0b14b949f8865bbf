#pragma once

#include <cstdint>
#include <span>

#include "draw/source.hpp"
#include "scene/evaluate/flatten.hpp"
#include "scene/scene.hpp"

// A canvas is what nodes are placed on and drawn into: the scene's picture, or a render texture.
namespace offstage::scene {

/// The pixels that a canvas takes at a scale: each side rounded to the nearest, and at least 1.
Vec2 scaled_size(PixelSize size, double scale);
Vec2 scaled_size(const Texture& texture, double scale);

/// The canvas is stretched over `pixels`, so that rounding leaves no edge half covered.
Placement place_canvas(const Scene& scene, PixelSize size, Vec2 pixels, const Instant& when);

/// Fills the empty `items` with `nodes`, over what `paint_background` adds, all through `passes`.
void paint_canvas(std::span<const Node> nodes, const Passes& passes,
                  const decltype(PassOwner::paint_background)& paint_background, const Placement& canvas,
                  const Inherited& inherited, draw::Items& items);

/// All of a texture, as whatever is being painted under `inherited` sees it at `when`.
draw::Source show_texture(const Texture& texture, const Instant& when, const Inherited& inherited);
/// The same for the frame before, or for its start if the frame of `when` is not drawn over that one.
draw::Source show_previous_frame(const Texture& texture, const Instant& when, const Inherited& inherited);

}  // namespace offstage::scene

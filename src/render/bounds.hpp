#pragma once

#include <span>

#include "draw/display_list.hpp"
#include "geometry/homography.hpp"
#include "render/coverage/polygon.hpp"

// Where things can leave a mark. `view` takes frame space to the space of the result.
namespace offstage::render {

/// A Gaussian is less than half a level beyond this many sigmas.
inline constexpr double blur_reach = 3;

Rect bounds_of(const draw::Items& items, const Affine& view);
Rect bounds_of(const draw::Item& item, const Affine& view);

/// What passes work on, in their owner's space.
struct Extent {
  Rect content;
  Rect box;

  static Extent of(const draw::Layer& layer, const Affine& transform);

  /// Where the content lies after `passes`.
  Rect after(std::span<const draw::Pass> passes) const;
};

/// Within the space of the pass's owner.
Homography projection_of(const draw::Perspective& perspective, const Rect& box);
/// The part of `rect` that lies well in front of the camera, and that `map` takes into `window` if there is one.
Polygon part_seen(const Rect& rect, const Homography& map, const std::optional<Rect>& window = {});
Rect projected_bounds(const Polygon& seen, const Homography& map);

/// Whether it gives colour to transparent pixels.
bool floods(const draw::ColorMatrix& matrix);

/// How far from a pixel `passes` may read, in their owner's space, leaving aside lookups within the box.
double reading_reach(std::span<const draw::Pass> passes);

}  // namespace offstage::render

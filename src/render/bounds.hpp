#pragma once

#include <span>

#include "draw/display_list.hpp"

// Where things can leave a mark. `view` takes frame space to the space of the result.
namespace offstage::render {

/// A Gaussian is less than half a level beyond this many sigmas.
inline constexpr double blur_reach = 3;
/// A blur that would need too many pixels is drawn coarser, at this sigma.
inline constexpr double coarse_sigma = 48;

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

/// Whether it gives colour to transparent pixels.
bool floods(const draw::ColorMatrix& matrix);

/// How far from a pixel `passes` may read, in their owner's space, leaving aside lookups within the box.
double reading_reach(std::span<const draw::Pass> passes);

}  // namespace offstage::render

#pragma once

#include "render/graphics.hpp"

namespace offstage::render {

/// The surface's alpha, grown all round by an ellipse of these radii, or shrunk if they are negative. Beyond its area
/// it is taken to be transparent.
Surface spread_alpha(Graphics& graphics, const Surface& surface, Vec2 radii);

}  // namespace offstage::render

#pragma once

#include <cstdint>

#include "draw/display_list.hpp"
#include "scene/placement.hpp"
#include "scene/scene.hpp"
#include "scene/view.hpp"

namespace offstage::scene {

/// Bad input if the view names a node that the scene lacks, or makes the picture larger than the limit.
void check_view(const Scene& scene, const View& view);

/// The size of the picture: each side rounded to the nearest pixel, and at least 1.
PixelSize output_size(const Scene& scene, const View& view);

/// The scene's own box in one frame of a checked view.
Placement place_canvas(const Scene& scene, std::int64_t frame, const View& view);

/// One frame of a checked view. It depends on nothing but its arguments.
draw::DisplayList evaluate(const Scene& scene, std::int64_t frame, const View& view);

}  // namespace offstage::scene

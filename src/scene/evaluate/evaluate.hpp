#pragma once

#include <cstdint>
#include <span>

#include "draw/display_list.hpp"
#include "scene/evaluate/memory.hpp"
#include "scene/placement.hpp"
#include "scene/scene.hpp"
#include "scene/view.hpp"

namespace offstage::scene {

/// Bad input if the view names a node or texture that the scene lacks, or makes anything larger than the limits.
void check_view(const Scene& scene, const View& view);

/// The size of the picture: each side rounded to the nearest pixel, and at least 1.
PixelSize output_size(const Scene& scene, const View& view);

/// The nodes at the top of what a checked view shows, and the box that they are placed in.
std::span<const Node> top_nodes(const Scene& scene, const View& view);
Placement place_top(const Scene& scene, std::int64_t frame, const View& view);

/// One frame of a checked view. What `memory` holds changes only how long it takes.
draw::DisplayList evaluate(const Scene& scene, std::int64_t frame, const View& view, Memory& memory);

}  // namespace offstage::scene

#pragma once

#include <cstdint>

#include "scene/scene.hpp"
#include "scene/view.hpp"

namespace offstage::jobs {

/// Evaluates a frame and the textures that it shows, and holds them to the limits. It draws and replays nothing.
void dry_run(const scene::Scene& scene, std::int64_t frame, const scene::View& view);

}  // namespace offstage::jobs

#pragma once

#include <cstdint>
#include <vector>

#include "scene/scene.hpp"

namespace offstage::scene {

/// The frames after the first that checks look at: a few, spread evenly up to the last.
std::vector<std::int64_t> later_sample_frames(const Scene& scene);

/// Warns of what shows only once the nodes are placed, as they are in frame 0 and in a few spread over the rest.
void audit(const Scene& scene, spec::Reader& reader);

}  // namespace offstage::scene

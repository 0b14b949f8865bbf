#pragma once

#include "scene/scene.hpp"

namespace offstage::scene {

/// Warns of what shows only once the nodes are placed, as they are in frame 0 and in a few spread over the rest.
void audit(const Scene& scene, spec::Reader& reader);

}  // namespace offstage::scene

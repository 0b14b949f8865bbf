#pragma once

#include "scene/scene.hpp"

namespace offstage::scene {

/// Warns of each layout that does not clip and has a child that does not fit in its box, in frame 0 or in one of a few
/// spread over the rest.
void warn_of_overflow(const Scene& scene, spec::Reader& reader);

}  // namespace offstage::scene

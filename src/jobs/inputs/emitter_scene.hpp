#pragma once

#include "jobs/inputs/input.hpp"
#include "jobs/inputs/loader.hpp"

namespace offstage::jobs {

/// The frame that is shown of an emitter when none is asked for lies at this time.
double usual_seconds_of_emitter(const Input& input, Loader& loader);

/// The emitter on a black square: in the middle, unless the input is framed. It lasts until the last particle dies, or
/// for two lives if none is last. One that lacks its picture shows a soft dot, with a warning.
scene::Scene load_emitter_scene(const Input& input, Loader& loader, scene::Origin* origin);

}  // namespace offstage::jobs

#pragma once

#include <filesystem>

#include "jobs/inputs/loader.hpp"

namespace offstage::jobs {

/// Whether one frame of the file, at `scale`, should take a software driver less time to draw than to compile shaders
/// for. It goes by the JSON alone, so that it can answer before GL starts, and says no when in doubt. A scene with
/// GLSL of its own is never light.
bool is_light_scene(const std::filesystem::path& path, double scale, Loader& loader);

}  // namespace offstage::jobs

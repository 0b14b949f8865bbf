#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "assets/atlas.hpp"
#include "jobs/inputs/input.hpp"
#include "jobs/inputs/loader.hpp"
#include "spec/value.hpp"

/// The scenes that stand for inputs which are not scenes. Their paths are relative to the input's folder.
namespace offstage::jobs {

/// A scene's string that stands for exactly this text, with no placeholder.
std::string literal(std::string_view text);

/// One frame at its untrimmed size, on transparency.
spec::Value frame_scene(const std::filesystem::path& atlas, const assets::AtlasFrame& frame);

/// For an emitter, a map, a shader, an SVG or a font.
scene::Scene load_made_scene(const Input& input, Loader& loader, scene::Origin* origin);

}  // namespace offstage::jobs

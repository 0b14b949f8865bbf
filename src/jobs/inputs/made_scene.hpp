#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "assets/atlas.hpp"
#include "assets/emitter.hpp"
#include "spec/value.hpp"

/// The scenes that stand for inputs which are not scenes. Their paths are relative to the input's folder.
namespace offstage::jobs {

/// A scene's string that stands for exactly this text, with no placeholder.
std::string literal(std::string_view text);

/// One frame at its untrimmed size, on transparency.
spec::Value frame_scene(const std::filesystem::path& atlas, const assets::AtlasFrame& frame);

/// The emitter in the middle of a black square. It lasts until the last particle dies, or for two lives if none is
/// last.
spec::Value emitter_scene(const std::filesystem::path& path, const assets::Emitter& emitter);

}  // namespace offstage::jobs

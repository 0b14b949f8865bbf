#pragma once

#include <filesystem>

#include "assets/atlas.hpp"

namespace offstage::assets {

/// Whether a file is a libGDX, Spine or Starling atlas, by its start or else by its name. A plist or JSON has to be
/// parsed for `is_atlas`.
bool is_text_atlas(ByteView head, const std::filesystem::path& name);

/// Of any format. It throws all the file's mistakes at once.
AtlasListing read_atlas(ByteView file, const std::filesystem::path& path);

}  // namespace offstage::assets

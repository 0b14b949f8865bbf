#pragma once

#include <string>
#include <vector>

#include "assets/atlas.hpp"

namespace offstage::assets {

struct AtlasListing {
  std::vector<AtlasFrame> frames;
  std::string picture_name;
  bool premultiplied = false;
};

/// Plist formats 0 to 3, and TexturePacker's JSON. It throws all the file's mistakes at once.
AtlasListing read_atlas(const spec::Document& document);

}  // namespace offstage::assets

#pragma once

#include <string_view>
#include <vector>

#include "assets/atlas.hpp"

namespace offstage::assets {

/// Plist formats 0 to 3, and the JSON of TexturePacker, Aseprite and Phaser.
AtlasListing read_atlas_document(const spec::Document& document);

/// Aseprite's `frameTags`.
std::vector<AtlasTag> read_aseprite_tags(const spec::Document& document, const spec::Value& listed,
                                         std::span<const AtlasFrame> frames);

/// These two take a document that has only its text.
AtlasListing read_libgdx_atlas(const spec::Document& document);
AtlasListing read_starling_atlas(const spec::Document& document);

/// A page with its keys, and then a region's place.
bool starts_as_libgdx_atlas(std::string_view text);

}  // namespace offstage::assets

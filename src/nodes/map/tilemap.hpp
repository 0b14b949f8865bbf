#pragma once

#include "assets/map/tile_map.hpp"
#include "scene/content.hpp"

namespace offstage::nodes {

/// Null unless it is a `tilemap`.
const assets::TileMap* map_shown_by(const scene::Content* content);

}  // namespace offstage::nodes

#pragma once

#include <string>
#include <vector>

#include "assets/map/tile_map.hpp"
#include "golden/record/record.hpp"

namespace offstage::golden {

/// One for each layer that is shown. `file` is the map's place among the ingredients.
std::vector<Ingredient> layers_of(const assets::TileMap& map, std::size_t file);

/// What follows "changed" in a sentence about a layer, from its two values: ` in 1 cell: (3, 4)`. It may be empty.
std::string changed_cells(const spec::Value& was, const spec::Value& is);

}  // namespace offstage::golden

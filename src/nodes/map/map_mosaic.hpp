#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "assets/map/tile_map.hpp"
#include "draw/display_list.hpp"

namespace offstage::nodes {

/// Tile layers of a map that follow each other, and so are drawn as one mosaic.
class TileLayers {
 public:
  /// From the layer `first` for as long as they are tile layers.
  TileLayers(std::shared_ptr<const assets::TileMap> map, std::size_t first);

  /// The first layer after them.
  std::size_t end() const;
  draw::Tiles at(double seconds, draw::Filter filter) const;

 private:
  struct Plan;
  class Shown;

  std::shared_ptr<const Plan> plan_;
};

}  // namespace offstage::nodes

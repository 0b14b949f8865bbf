#pragma once

#include <memory>
#include <string>
#include <vector>

#include "assets/map/tile_map.hpp"
#include "draw/display_list.hpp"

namespace offstage::text {
struct Block;
}

namespace offstage::scene {
class SceneReader;
}

namespace offstage::nodes {

/// A map's text object, set in the scene's fonts. The machine's are not looked at.
class MapText {
 public:
  /// What is to be said of its font is added to `warnings`.
  MapText(scene::SceneReader& reader, const assets::MapObject& object, std::vector<spec::Remark>& warnings);

  /// `to_frame` starts from the space of the object's box.
  void paint(const Affine& to_frame, const Color& tint, draw::NodeIndex node, draw::Items& items) const;

 private:
  std::shared_ptr<const assets::tiled::Text> style_;
  Rect box_;
  std::shared_ptr<const text::Block> block_;  ///< Null if a font has failed.
};

}  // namespace offstage::nodes

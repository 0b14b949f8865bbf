#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/rect.hpp"
#include "scene/scene.hpp"
#include "scene/view.hpp"

namespace offstage::scene {

struct NodeReport {
  std::string id;  ///< Empty if it has none.
  std::string_view type;
  draw::NodeIndex index = draw::NodeIndex::none;
  int depth = 0;        ///< 0 at the top.
  bool visible = true;  ///< False under a hidden ancestor too.
  Rect bounds;          ///< Round its own box, in output pixels from the top-left.
  std::optional<TextReport> text;
};

/// Every node of the tree in file order, parents before their children.
std::vector<NodeReport> inspect(const Scene& scene, std::int64_t frame, const View& view);

}  // namespace offstage::scene

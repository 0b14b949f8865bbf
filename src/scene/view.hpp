#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/digest.hpp"
#include "geometry/rect.hpp"

namespace offstage::scene {

/// How much of a scene is drawn, and how large.
struct View {
  double scale = 1;
  std::vector<std::string> only;       ///< Ids. If there are any, nothing outside these subtrees is drawn.
  std::vector<std::string> excluded;   ///< Ids of subtrees that are left out.
  std::optional<std::string> texture;  ///< The render texture that is shown in place of the scene.
  std::optional<PixelSize> size;       ///< Of the picture. A scaled scene that is larger is cut.
  Vec2 gravity{0.5, 0.5};              ///< The share of that cut which falls on the left, and on the top.

  void add_to(Hasher& hasher) const;
};

}  // namespace offstage::scene

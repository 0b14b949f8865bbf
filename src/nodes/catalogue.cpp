#include "nodes/catalogue.hpp"

#include <array>

#include "nodes/kinds.hpp"

namespace offstage::nodes {

std::span<const scene::NodeKind> catalogue() {
  static const std::array kinds{
      group_kind(),    rect_kind(),   ellipse_kind(),   circle_kind(), path_kind(),
      polyline_kind(), spline_kind(), points_kind(),    sprite_kind(), mesh_kind(),
      brush_kind(),    text_kind(),   particles_kind(), qr_kind(),     tilemap_kind(),
  };
  return kinds;
}

}  // namespace offstage::nodes

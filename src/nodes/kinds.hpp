#pragma once

#include "scene/content.hpp"

// Each is defined in the file of its name.
namespace offstage::nodes {

scene::NodeKind brush_kind();
scene::NodeKind circle_kind();
scene::NodeKind ellipse_kind();
scene::NodeKind group_kind();
scene::NodeKind mesh_kind();
scene::NodeKind particles_kind();
scene::NodeKind path_kind();
scene::NodeKind points_kind();
scene::NodeKind polyline_kind();
scene::NodeKind qr_kind();
scene::NodeKind rect_kind();
scene::NodeKind spline_kind();
scene::NodeKind sprite_kind();
scene::NodeKind text_kind();
scene::NodeKind tilemap_kind();

}  // namespace offstage::nodes

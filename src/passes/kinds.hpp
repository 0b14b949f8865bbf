#pragma once

#include "scene/pass.hpp"

// Each is defined in the file of its name.
namespace offstage::passes {

scene::PassKind blur_kind();
scene::PassKind color_kind();
scene::PassKind motion_blur_kind();
scene::PassKind perspective_kind();
scene::PassKind shader_kind();
scene::PassKind shadow_kind();
scene::PassKind trail_kind();
scene::PassKind uv_kind();

}  // namespace offstage::passes

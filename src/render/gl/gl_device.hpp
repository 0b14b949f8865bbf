#pragma once

#include <memory>

#include "gl/context.hpp"
#include "render/counts.hpp"
#include "render/device.hpp"

namespace offstage::render::opengl {

/// It draws into framebuffer objects. The context stays current while it and its textures last, and `counts` outlives
/// it.
std::unique_ptr<Device> make_device(const gl::Context& context, Counts& counts);

}  // namespace offstage::render::opengl

#pragma once

#include <functional>
#include <memory>

#include "base/simd.hpp"
#include "base/system/thread_pool.hpp"
#include "render/counts.hpp"
#include "render/device.hpp"

namespace offstage::render::cpu {

/// Gives the device that runs users' GLSL, starting it on first need.
using ShaderDevice = std::function<Device&()>;

/// Its pixels are the same with any `simd` and any number of threads. `threads` and `counts` outlive it.
std::unique_ptr<Device> make_device(ThreadPool& threads, Simd simd, ShaderDevice shaders, Counts& counts);

}  // namespace offstage::render::cpu

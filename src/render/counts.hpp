#pragma once

#include <cstdint>

#include "draw/meter.hpp"

namespace offstage::render {

/// Work done since the renderer was made.
struct Counts {
  std::int64_t draw_calls = 0;  ///< GL's, or the CPU's commands.
  std::int64_t uploads = 0;
  std::int64_t programs = 0;
  std::int64_t layers = 0;
  std::int64_t layer_pixels = 0;
  std::int64_t shader_runs = 0;  ///< Of users' GLSL.
  draw::Meter* meter = nullptr;  ///< Set while the time of that work is wanted too.
};

}  // namespace offstage::render

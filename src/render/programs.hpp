#pragma once

#include <cstdint>
#include <unordered_map>

#include "gl/objects.hpp"
#include "render/patch.hpp"
#include "render/renderer.hpp"

namespace offstage::render {

/// The texture unit of each of the shader's samplers.
enum class Unit : std::uint8_t { source, displacement, mask };

/// The patch shader, compiled for each set of features when that is first drawn.
class Programs {
 public:
  struct Uniforms {
    GLint values;
    GLint mix;
  };

  Programs(const gl::Context& context, Counts& counts) : context_(context), counts_(counts) {}

  /// Makes it the current program.
  Uniforms use(Features features);

 private:
  struct Compiled {
    gl::Program program;
    Uniforms uniforms;
  };

  Compiled compile(Features features);

  const gl::Context& context_;
  Counts& counts_;
  std::unordered_map<Features, Compiled> compiled_;
};

}  // namespace offstage::render

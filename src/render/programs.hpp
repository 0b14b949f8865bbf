#pragma once

#include <cstdint>
#include <optional>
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

  void share_vertex_shader();
  Compiled compile(Features features);
  void bind(const gl::Program& program) const;

  const gl::Context& context_;
  Counts& counts_;
  /// A software driver turns each program's vertex shader into machine code anew. There, all share one in a pipeline.
  std::optional<gl::Program> shared_vertex_;
  gl::Pipeline pipeline_;
  std::unordered_map<Features, Compiled> compiled_;
};

}  // namespace offstage::render

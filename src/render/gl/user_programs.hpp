#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "draw/pass.hpp"
#include "draw/shader_code.hpp"
#include "render/cache.hpp"
#include "render/counts.hpp"
#include "render/device.hpp"
#include "render/gl/texture.hpp"

namespace offstage::render::opengl {

/// Users' shaders, each compiled once while it is in use, whether or not that succeeds.
class UserPrograms {
 public:
  /// A uniform that the compiler kept.
  struct Slot {
    std::string name;
    GLint location = -1;
    GLenum type = 0;
    GLint count = 0;
    std::vector<double> initial;  ///< What it holds when a pass gives it nothing.
  };
  struct Compiled {
    std::optional<gl::Program> program;
    std::vector<Slot> slots;
    std::vector<Diagnostic> errors;
  };

  UserPrograms(const gl::Context& context, Counts& counts);

  void begin_frame() { compiled_.begin_frame(); }

  /// One that does not compile is bad input, placed in its file. The result lives until the next call.
  const Compiled& get(const draw::ShaderCode& code);

  /// Replaces the pixels of `target`. No draw may be waiting. A loop that is cut short, or a missing `return`, is bad
  /// input.
  void draw(const Surface& target, const ShaderCall& call);

 private:
  Compiled compile(const draw::ShaderCode& code);

  const gl::Context& context_;
  Counts& counts_;
  Cache<Compiled> compiled_;
  std::shared_ptr<GlTexture> transparent_;  ///< For a sampler that is given nothing.
};

}  // namespace offstage::render::opengl

#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "render/counts.hpp"
#include "render/gl/texture.hpp"

namespace offstage::render::opengl {

/// The parts of shaders/fill.frag. A program holds only those that its draw needs.
using Features = std::uint32_t;
namespace feature {
inline constexpr Features two_stops = 1 << 0;
inline constexpr Features many_stops = 1 << 1;
inline constexpr Features radial = 1 << 2;
inline constexpr Features conic = 1 << 3;
inline constexpr Features repeats = 1 << 4;
inline constexpr Features mirrors = 1 << 5;
inline constexpr Features picture = 1 << 6;
inline constexpr Features nearest = 1 << 7;
inline constexpr Features wraps = 1 << 8;
inline constexpr Features spread = 1 << 9;
inline constexpr Features recolored = 1 << 10;
inline constexpr Features warped = 1 << 11;
inline constexpr Features displaced = 1 << 12;
inline constexpr Features projected = 1 << 13;
inline constexpr Features gaussian = 1 << 14;
inline constexpr Features to_levels = 1 << 15;
inline constexpr Features to_floats = 1 << 16;
inline constexpr Features white = 1 << 17;
inline constexpr Features edges = 1 << 18;
inline constexpr Features mask = 1 << 19;
inline constexpr Features silhouette = 1 << 20;
inline constexpr Features dual_source = 1 << 21;
inline constexpr Features backdrop = 1 << 22;
/// With `backdrop`, the bits from here up are the draw::BlendMode.
inline constexpr int mode_shift = 23;
}  // namespace feature

/// The texture unit of each of the shader's samplers.
enum Unit : std::uint8_t { source_unit, displacement_unit, mask_unit, backdrop_unit };

/// The shader that fills, compiled for each set of features when that is first drawn.
class Programs {
 public:
  struct Uniforms {
    GLint values;
    GLint source_scale;
    GLint blend;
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

}  // namespace offstage::render::opengl

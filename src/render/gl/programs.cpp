#include "render/gl/programs.hpp"

#include <array>
#include <string>

#include "render/gl/glsl.hpp"

namespace offstage::render::opengl {
namespace {

/// In the order of their bits.
constexpr std::array<std::string_view, feature::mode_shift> feature_names{
    "TWO_STOPS", "MANY_STOPS", "RADIAL",    "CONIC",  "REPEATS",    "MIRRORS",     "PICTURE",  "NEAREST",
    "WRAPS",     "SPREAD",     "RECOLORED", "WARPED", "DISPLACED",  "PROJECTED",   "GAUSSIAN", "TO_LEVELS",
    "TO_FLOATS", "WHITE",      "EDGES",     "MASK",   "SILHOUETTE", "DUAL_SOURCE", "BACKDROP"};
/// In the order of draw::BlendMode.
constexpr std::array<std::string_view, 15> mode_names{
    "FACTORS",    "MULTIPLY",   "OVERLAY",   "DARKEN", "LIGHTEN",    "COLOR_DODGE", "COLOR_BURN", "HARD_LIGHT",
    "SOFT_LIGHT", "DIFFERENCE", "EXCLUSION", "HUE",    "SATURATION", "COLOR",       "LUMINOSITY"};

constexpr std::string_view linked_preamble = "#version 330 core\n#define AT(slot)\n";
constexpr std::string_view separate_preamble =
    "#version 330 core\n"
    "#extension GL_ARB_separate_shader_objects : require\n"
    "#define SEPARATE\n"
    "#define AT(slot) layout(location = slot)\n";

std::string source_with(std::string_view preamble, Features features, std::string_view body) {
  std::string source(preamble);
  const auto define = [&](std::string_view name) { source.append("#define ").append(name).append("\n"); };
  for (std::size_t bit = 0; bit < feature_names.size(); ++bit) {
    if ((features >> bit & 1U) != 0) define(feature_names[bit]);
  }
  define(mode_names.at(features >> feature::mode_shift));
  return source.append("#line 1\n").append(body);
}

}  // namespace

void Programs::share_vertex_shader() {
  const GladGLContext& gl = gl::api(context_);
  if (shared_vertex_ || !context_.driver().software || gl.ARB_separate_shader_objects == 0) return;
  shared_vertex_.emplace(context_, GL_VERTEX_SHADER, source_with(separate_preamble, 0, glsl::fill_vert));
  pipeline_ = gl::Pipeline(context_);
  gl.BindProgramPipeline(pipeline_.id());
  gl.UseProgramStages(pipeline_.id(), GL_VERTEX_SHADER_BIT, shared_vertex_->id());
}

Programs::Uniforms Programs::use(Features features) {
  auto found = compiled_.find(features);
  if (found == compiled_.end()) found = compiled_.emplace(features, compile(features)).first;
  bind(found->second.program);
  return found->second.uniforms;
}

void Programs::bind(const gl::Program& program) const {
  const GladGLContext& gl = gl::api(context_);
  if (!shared_vertex_) return gl.UseProgram(program.id());
  gl.UseProgram(0);  // Any other would hide the pipeline.
  gl.UseProgramStages(pipeline_.id(), GL_FRAGMENT_SHADER_BIT, program.id());
  gl.ActiveShaderProgram(pipeline_.id(), program.id());
}

Programs::Compiled Programs::compile(Features features) {
  const draw::Meter::Span compiling(counts_.meter, draw::Meter::Work::compiling);
  share_vertex_shader();
  const std::string fragment = std::string(glsl::shade_frag).append(glsl::fill_frag);
  gl::Program program =
      shared_vertex_ ? gl::Program(context_, GL_FRAGMENT_SHADER, source_with(separate_preamble, features, fragment))
                     : gl::Program(context_, source_with(linked_preamble, 0, glsl::fill_vert),
                                   source_with(linked_preamble, features, fragment));
  const GladGLContext& gl = gl::api(context_);
  bind(program);
  gl.Uniform1i(program.uniform("u_source"), source_unit);
  gl.Uniform1i(program.uniform("u_displacement"), displacement_unit);
  gl.Uniform1i(program.uniform("u_mask"), mask_unit);
  gl.Uniform1i(program.uniform("u_backdrop"), backdrop_unit);
  ++counts_.programs;
  const Uniforms uniforms{program.uniform("u_values"), program.uniform("u_source_scale"), program.uniform("u_blend")};
  return {std::move(program), uniforms};
}

}  // namespace offstage::render::opengl

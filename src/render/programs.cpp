#include "render/programs.hpp"

#include <array>
#include <string>

#include "render/glsl.hpp"

namespace offstage::render {
namespace {

constexpr std::array<std::pair<Features, std::string_view>, 17> feature_names{{
    {feature::two_stops, "TWO_STOPS"},
    {feature::many_stops, "MANY_STOPS"},
    {feature::radial, "RADIAL"},
    {feature::picture, "PICTURE"},
    {feature::spread, "SPREAD"},
    {feature::color_matrix, "COLOR_MATRIX"},
    {feature::lookup, "LOOKUP"},
    {feature::displaced, "DISPLACED"},
    {feature::gaussian, "GAUSSIAN"},
    {feature::edge_ramp, "EDGE_RAMP"},
    {feature::round_box, "ROUND_BOX"},
    {feature::mask, "MASK"},
    {feature::mix, "MIX"},
    {feature::uncover, "UNCOVER"},
    {feature::to_levels, "TO_LEVELS"},
    {feature::to_halves, "TO_HALVES"},
    {feature::white, "WHITE"},
}};

constexpr std::string_view linked_preamble = "#version 330 core\n#define AT(slot)\n";
constexpr std::string_view separate_preamble =
    "#version 330 core\n"
    "#extension GL_ARB_separate_shader_objects : require\n"
    "#define SEPARATE\n"
    "#define AT(slot) layout(location = slot)\n";

std::string source_with(std::string_view preamble, Features features, std::string_view body) {
  std::string source(preamble);
  for (const auto& [bit, name] : feature_names) {
    if ((features & bit) != 0) source.append("#define ").append(name).append("\n");
  }
  return source.append("#line 1\n").append(body);
}

}  // namespace

void Programs::share_vertex_shader() {
  const GladGLContext& gl = gl::api(context_);
  if (shared_vertex_ || !context_.driver().software || gl.ARB_separate_shader_objects == 0) return;
  shared_vertex_.emplace(context_, GL_VERTEX_SHADER, source_with(separate_preamble, 0, glsl::patch_vert));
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
  gl::Program program = shared_vertex_ ? gl::Program(context_, GL_FRAGMENT_SHADER,
                                                     source_with(separate_preamble, features, glsl::patch_frag))
                                       : gl::Program(context_, source_with(linked_preamble, 0, glsl::patch_vert),
                                                     source_with(linked_preamble, features, glsl::patch_frag));
  const GladGLContext& gl = gl::api(context_);
  bind(program);
  gl.Uniform1i(program.uniform("u_source"), static_cast<GLint>(Unit::source));
  gl.Uniform1i(program.uniform("u_displacement"), static_cast<GLint>(Unit::displacement));
  gl.Uniform1i(program.uniform("u_mask"), static_cast<GLint>(Unit::mask));
  ++counts_.programs;
  const Uniforms uniforms{program.uniform("u_values"), program.uniform("u_mix")};
  return {std::move(program), uniforms};
}

}  // namespace offstage::render

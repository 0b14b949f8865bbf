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

std::string source_with(Features features, std::string_view body) {
  std::string source = "#version 330 core\n";
  for (const auto& [bit, name] : feature_names) {
    if ((features & bit) != 0) source.append("#define ").append(name).append("\n");
  }
  return source.append("#line 1\n").append(body);
}

}  // namespace

Programs::Uniforms Programs::use(Features features) {
  auto found = compiled_.find(features);
  if (found == compiled_.end()) found = compiled_.emplace(features, compile(features)).first;
  gl::api(context_).UseProgram(found->second.program.id());
  return found->second.uniforms;
}

Programs::Compiled Programs::compile(Features features) {
  const draw::Meter::Span compiling(counts_.meter, draw::Meter::Work::compiling);
  gl::Program program(context_, source_with(0, glsl::patch_vert), source_with(features, glsl::patch_frag));
  const GladGLContext& gl = gl::api(context_);
  gl.UseProgram(program.id());
  gl.Uniform1i(program.uniform("u_source"), static_cast<GLint>(Unit::source));
  gl.Uniform1i(program.uniform("u_displacement"), static_cast<GLint>(Unit::displacement));
  gl.Uniform1i(program.uniform("u_mask"), static_cast<GLint>(Unit::mask));
  ++counts_.programs;
  const Uniforms uniforms{program.uniform("u_values"), program.uniform("u_mix")};
  return {std::move(program), uniforms};
}

}  // namespace offstage::render

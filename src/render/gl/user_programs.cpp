#include "render/gl/user_programs.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "image/bitmap.hpp"
#include "render/gl/draw_call.hpp"
#include "render/gl/glsl.hpp"
#include "render/gl/user_source.hpp"

namespace offstage::render::opengl {
namespace {

using Slot = UserPrograms::Slot;

/// A driver does not say what a program takes, so each is charged the same.
constexpr std::size_t program_bytes = std::size_t{1} << 18;
constexpr std::size_t max_programs = 256;

/// How the values of one type of uniform are set. One of the functions is not null.
struct Setter {
  GLenum type;
  std::size_t numbers;
  PFNGLUNIFORM1FVPROC GladGLContext::* floats = nullptr;
  PFNGLUNIFORM1IVPROC GladGLContext::* ints = nullptr;
  PFNGLUNIFORM1UIVPROC GladGLContext::* uints = nullptr;
  PFNGLUNIFORMMATRIX2FVPROC GladGLContext::* matrices = nullptr;
};

const Setter* setter_of(GLenum type) {
  using Gl = GladGLContext;
  static constexpr std::array<Setter, 26> setters{{
      {GL_FLOAT, 1, &Gl::Uniform1fv},
      {GL_FLOAT_VEC2, 2, &Gl::Uniform2fv},
      {GL_FLOAT_VEC3, 3, &Gl::Uniform3fv},
      {GL_FLOAT_VEC4, 4, &Gl::Uniform4fv},
      {GL_BOOL, 1, &Gl::Uniform1fv},
      {GL_BOOL_VEC2, 2, &Gl::Uniform2fv},
      {GL_BOOL_VEC3, 3, &Gl::Uniform3fv},
      {GL_BOOL_VEC4, 4, &Gl::Uniform4fv},
      {GL_SAMPLER_2D, 1, {}, &Gl::Uniform1iv},
      {GL_INT, 1, {}, &Gl::Uniform1iv},
      {GL_INT_VEC2, 2, {}, &Gl::Uniform2iv},
      {GL_INT_VEC3, 3, {}, &Gl::Uniform3iv},
      {GL_INT_VEC4, 4, {}, &Gl::Uniform4iv},
      {GL_UNSIGNED_INT, 1, {}, {}, &Gl::Uniform1uiv},
      {GL_UNSIGNED_INT_VEC2, 2, {}, {}, &Gl::Uniform2uiv},
      {GL_UNSIGNED_INT_VEC3, 3, {}, {}, &Gl::Uniform3uiv},
      {GL_UNSIGNED_INT_VEC4, 4, {}, {}, &Gl::Uniform4uiv},
      {GL_FLOAT_MAT2, 4, {}, {}, {}, &Gl::UniformMatrix2fv},
      {GL_FLOAT_MAT3, 9, {}, {}, {}, &Gl::UniformMatrix3fv},
      {GL_FLOAT_MAT4, 16, {}, {}, {}, &Gl::UniformMatrix4fv},
      {GL_FLOAT_MAT2x3, 6, {}, {}, {}, &Gl::UniformMatrix2x3fv},
      {GL_FLOAT_MAT2x4, 8, {}, {}, {}, &Gl::UniformMatrix2x4fv},
      {GL_FLOAT_MAT3x2, 6, {}, {}, {}, &Gl::UniformMatrix3x2fv},
      {GL_FLOAT_MAT3x4, 12, {}, {}, {}, &Gl::UniformMatrix3x4fv},
      {GL_FLOAT_MAT4x2, 8, {}, {}, {}, &Gl::UniformMatrix4x2fv},
      {GL_FLOAT_MAT4x3, 12, {}, {}, {}, &Gl::UniformMatrix4x3fv},
  }};
  const auto* const found = std::ranges::find(setters, type, &Setter::type);
  return found == setters.end() ? nullptr : found;
}

template <class Number>
std::vector<Number> as(const std::vector<double>& numbers) {
  return {numbers.begin(), numbers.end()};
}

/// What `given` has no number for goes back to its initial value, whatever an earlier pass left there.
void set(const GladGLContext& gl, const Slot& slot, std::span<const double> given) {
  std::vector<double> numbers = slot.initial;
  std::copy_n(given.begin(), std::min(given.size(), numbers.size()), numbers.begin());
  const Setter& setter = *setter_of(slot.type);
  if (setter.floats != nullptr) (gl.*setter.floats)(slot.location, slot.count, as<GLfloat>(numbers).data());
  if (setter.ints != nullptr) (gl.*setter.ints)(slot.location, slot.count, as<GLint>(numbers).data());
  if (setter.uints != nullptr) (gl.*setter.uints)(slot.location, slot.count, as<GLuint>(numbers).data());
  if (setter.matrices != nullptr)
    (gl.*setter.matrices)(slot.location, slot.count, GL_FALSE, as<GLfloat>(numbers).data());
}

std::vector<double> initial_value(const GladGLContext& gl, const gl::Program& program, const Slot& slot) {
  const Setter& setter = *setter_of(slot.type);
  std::vector<double> numbers;
  const auto append = [&]<class Number>(void (*get)(GLuint, GLint, Number*), GLint location) {
    std::array<Number, 16> element{};
    get(program.id(), location, element.data());
    numbers.insert(numbers.end(), element.begin(), element.begin() + setter.numbers);
  };
  for (GLint i = 0; i < slot.count; ++i) {
    const GLint location = i == 0 ? slot.location : program.uniform(fmt::format("{}[{}]", slot.name, i).c_str());
    if (setter.ints != nullptr) {
      append(gl.GetUniformiv, location);
    } else if (setter.uints != nullptr) {
      append(gl.GetUniformuiv, location);
    } else {
      append(gl.GetUniformfv, location);
    }
  }
  return numbers;
}

std::vector<Slot> slots_of(const GladGLContext& gl, const gl::Program& program) {
  GLint count = 0;
  GLint longest = 0;
  gl.GetProgramiv(program.id(), GL_ACTIVE_UNIFORMS, &count);
  gl.GetProgramiv(program.id(), GL_ACTIVE_UNIFORM_MAX_LENGTH, &longest);
  std::vector<Slot> slots;
  for (GLint i = 0; i < count; ++i) {
    Slot slot{.name = std::string(static_cast<std::size_t>(longest), '\0')};
    GLsizei length = 0;
    gl.GetActiveUniform(program.id(), static_cast<GLuint>(i), longest, &length, &slot.count, &slot.type,
                        slot.name.data());
    slot.name.resize(static_cast<std::size_t>(length));
    if (slot.name.ends_with("[0]")) slot.name.resize(slot.name.size() - 3);
    slot.location = program.uniform(slot.name.c_str());
    if (!slot.name.starts_with("gl_")) slots.push_back(std::move(slot));
  }
  return slots;
}

/// Why no scene could give it a value, or nothing.
std::string_view objection_to(const Slot& slot, const draw::ShaderCode& code) {
  if (slot.location < 0) return "it is in a block";
  if (setter_of(slot.type) == nullptr || (slot.type == GL_SAMPLER_2D && slot.count > 1))
    return "only numbers, vectors, matrices and single sampler2Ds can be";
  if (slot.name.starts_with("offstage_") || std::ranges::count(code.uniforms, with_own_names(slot.name)) > 0) return {};
  return "declare it without a macro that takes arguments";
}

/// Reads a band at a time, which stays in the CPU's cache.
template <class Texel>
void check_bands(const GlTexture& target, const PixelRect& area, Format format, const draw::ShaderCode& code) {
  constexpr int band_rows = 32;
  std::vector<Texel> texels;
  for (int y = area.y; y < area.bottom(); y += band_rows) {
    const PixelRect band{area.x, y, area.width, std::min(band_rows, area.bottom() - y)};
    texels.resize(static_cast<std::size_t>(band.size().area()));
    target.read(band, format, texels.data());
    check_for_failure(texels, code);
  }
}

void check_drawn(const GlTexture& target, const PixelRect& area, const ShaderCall& call) {
  call.fills_buffer ? check_bands<Float4>(target, area, Format::rgba32f, *call.code)
                    : check_bands<image::Rgba8>(target, area, Format::rgba8, *call.code);
}

/// Shadertoy's first row is the bottom one. A copy also takes any mipmaps, so that they go when the shader has run.
std::shared_ptr<const Texture> as_sampled(const gl::Context& context, const ShaderCall::Input& input,
                                          bool from_bottom) {
  if (!from_bottom && !input.has_mipmaps) return input.texture;
  const GladGLContext& gl = gl::api(context);
  const auto [width, height] = input.texture->size();
  auto copy = std::make_shared<GlTexture>(context, input.texture->size(), input.texture->format());
  GlTexture::of(*input.texture).attach(GL_READ_FRAMEBUFFER);
  copy->attach(GL_DRAW_FRAMEBUFFER);
  gl.BlitFramebuffer(0, 0, width, height, 0, from_bottom ? height : 0, width, from_bottom ? 0 : height,
                     GL_COLOR_BUFFER_BIT, GL_NEAREST);
  if (!input.has_mipmaps) return copy;
  constexpr GLint all_levels = 1'000;
  gl.BindTexture(GL_TEXTURE_2D, copy->id());
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, all_levels);
  gl.GenerateMipmap(GL_TEXTURE_2D);
  return copy;
}

/// An endless loop can take minutes to fill a picture, and shows in a few pixels at once.
void try_middle(const GladGLContext& gl, const GlTexture& target, const ShaderCall& call) {
  const PixelRect all = PixelRect::of(target.size());
  const PixelRect middle = intersection({all.width / 2, all.height / 2, 4, 4}, all);
  gl.Enable(GL_SCISSOR_TEST);
  gl.Scissor(middle.x, middle.y, middle.width, middle.height);
  gl.DrawArrays(GL_TRIANGLES, 0, 3);
  gl.Disable(GL_SCISSOR_TEST);
  check_drawn(target, middle, call);
}

}  // namespace

UserPrograms::UserPrograms(const gl::Context& context, Counts& counts)
    : context_(context),
      counts_(counts),
      compiled_(max_programs * program_bytes),
      transparent_(std::make_shared<GlTexture>(context, PixelSize{1, 1}, Format::rgba8)) {
  const std::uint32_t nothing = 0;
  transparent_->write({0, 0, 1, 1}, &nothing, 1);
}

const UserPrograms::Compiled& UserPrograms::get(const draw::ShaderCode& code) {
  const Compiled& compiled = compiled_.get(code.digest, program_bytes, [&] { return compile(code); });
  if (compiled.errors.empty()) return compiled;
  std::vector<Diagnostic> errors = compiled.errors;
  for (Diagnostic& error : errors) error.place = code.place_of(error.place.line);
  throw Error(Fault::input, std::move(errors));
}

UserPrograms::Compiled UserPrograms::compile(const draw::ShaderCode& code) {
  ++counts_.programs;
  Compiled compiled;
  try {
    compiled.program.emplace(context_, glsl::user_vert, fragment_source(code));
  } catch (const gl::BuildError& error) {
    gl::check_errors(context_, "while compiling a shader");
    return {.errors = errors_in_log(with_own_names(error.log()), code)};
  }
  const GladGLContext& gl = gl::api(context_);
  compiled.slots = slots_of(gl, *compiled.program);
  for (Slot& slot : compiled.slots) {
    if (const std::string_view objection = objection_to(slot, code); !objection.empty()) {
      compiled.errors.push_back(
          errors_in_log(fmt::format("error: the uniform `{}' cannot be given a value: {}", slot.name, objection), code)
              .front());
    } else {
      slot.initial = initial_value(gl, *compiled.program, slot);
      slot.name = with_own_names(slot.name);
    }
  }
  return compiled;
}

void UserPrograms::draw(const Surface& target, const ShaderCall& call) {
  const draw::ShaderCode& code = *call.code;
  const std::vector<draw::Shader::Uniform>& uniforms = call.uniforms;
  const GlTexture& texture = GlTexture::of(*target.texture);
  const GladGLContext& gl = gl::api(context_);
  const Compiled& compiled = get(code);
  std::vector<ShaderCall::Input> inputs = call.inputs;
  std::erase_if(inputs,
                [&](const auto& input) { return std::ranges::count(compiled.slots, input.name, &Slot::name) == 0; });
  for (ShaderCall::Input& input : inputs)
    input.texture = as_sampled(context_, input, code.dialect == draw::ShaderCode::Dialect::shadertoy);
  texture.attach(GL_DRAW_FRAMEBUFFER);
  gl.UseProgram(compiled.program->id());
  int unit = 0;
  for (const Slot& slot : compiled.slots) {
    if (slot.type == GL_SAMPLER_2D) {
      const auto given = std::ranges::find(inputs, slot.name, &ShaderCall::Input::name);
      (given != inputs.end() ? Binding{given->texture, given->filter, given->wrap}
                             : Binding{transparent_, draw::Filter::linear})
          .bind(gl, unit);
      if (given != inputs.end() && given->has_mipmaps)
        gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
      gl.Uniform1i(slot.location, unit++);
    } else {
      const auto given = std::ranges::find(uniforms, slot.name, &draw::Shader::Uniform::name);
      set(gl, slot, given != uniforms.end() ? given->numbers : slot.initial);
    }
  }
  gl.Viewport(0, 0, target.viewport.width, target.viewport.height);
  gl.Disable(GL_BLEND);
  if (counts_.meter != nullptr) counts_.meter->add_pixels(static_cast<double>(target.viewport.size().area()));
  if (may_fail(code)) {
    const draw::Meter::Span compiling(counts_.meter, draw::Meter::Work::compiling);  // As the first draw does.
    try_middle(gl, texture, call);
  }
  draw_call(gl, counts_, 3, [&](GLsizei count) { gl.DrawArrays(GL_TRIANGLES, 0, count); });
  // A bound texture outlives its owner.
  while (unit-- > 0) Binding().bind(gl, unit);

  ++counts_.shader_runs;
  if (may_fail(code)) check_drawn(texture, PixelRect::of(texture.size()), call);
}

}  // namespace offstage::render::opengl

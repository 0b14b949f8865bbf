#include "gl/objects.hpp"

#include <string>

#include "base/error.hpp"
#include "base/strings/spelling.hpp"
#include "base/system/memory.hpp"

namespace offstage::gl {
namespace {

/// Shaders and programs keep their logs in the same way.
std::string log_of(GLuint id, PFNGLGETSHADERIVPROC get_number, PFNGLGETSHADERINFOLOGPROC get_log) {
  GLint length = 0;
  get_number(id, GL_INFO_LOG_LENGTH, &length);
  std::string log(static_cast<std::size_t>(length), '\0');
  get_log(id, length, &length, log.data());
  log.resize(static_cast<std::size_t>(length));
  return std::string(trimmed(log));
}

}  // namespace

Program::Program(const Context& context, std::string_view vertex_source, std::string_view fragment_source)
    : Program(context) {
  require_spare_memory();
  attach(GL_VERTEX_SHADER, vertex_source);
  attach(GL_FRAGMENT_SHADER, fragment_source);
  link();
}

Program::Program(const Context& context, GLenum stage, std::string_view source) : Program(context) {
  attach(stage, source);
  gl_->ProgramParameteri(id_, GL_PROGRAM_SEPARABLE, GL_TRUE);
  link();
}

void Program::link() {
  gl_->LinkProgram(id_);
  if (!is_linked()) {
    throw BuildError("link the shaders", log_of(id_, gl_->GetProgramiv, gl_->GetProgramInfoLog));
  }
}

Program& Program::operator=(Program&& other) noexcept {
  std::swap(gl_, other.gl_);
  std::swap(id_, other.id_);
  return *this;
}

Program::~Program() {
  if (id_ != 0) gl_->DeleteProgram(id_);
}

void Program::attach(GLenum stage, std::string_view source) {
  const GLuint shader = gl_->CreateShader(stage);
  gl_->AttachShader(id_, shader);
  gl_->DeleteShader(shader);  // It now lives as long as the program does.
  const char* const text = source.empty() ? "" : source.data();
  const auto length = static_cast<GLint>(source.size());
  gl_->ShaderSource(shader, 1, &text, &length);
  gl_->CompileShader(shader);
  GLint compiled = GL_FALSE;
  gl_->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_FALSE) {
    throw BuildError(stage == GL_VERTEX_SHADER ? "compile the vertex shader" : "compile the fragment shader",
                     log_of(shader, gl_->GetShaderiv, gl_->GetShaderInfoLog));
  }
}

bool Program::is_linked() const {
  GLint linked = GL_FALSE;
  gl_->GetProgramiv(id_, GL_LINK_STATUS, &linked);
  return linked == GL_TRUE;
}

}  // namespace offstage::gl

#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "gl/api.hpp"

/// Owners of GL objects. Each is made and destroyed while its context is current, and goes before the context does.
namespace offstage::gl {

/// An object with no storage yet: bind `id()` and fill it through the API.
template <auto Generate, auto Delete>
class Object {
 public:
  /// Owns nothing, and its id is 0.
  Object() = default;
  explicit Object(const Context& context) : gl_(&api(context)) { (gl_->*Generate)(1, &id_); }
  Object(Object&& other) noexcept : gl_(other.gl_), id_(std::exchange(other.id_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(gl_, other.gl_);
    std::swap(id_, other.id_);
    return *this;
  }
  ~Object() {
    if (id_ != 0) (gl_->*Delete)(1, &id_);
  }

  GLuint id() const { return id_; }

 private:
  const GladGLContext* gl_ = nullptr;
  GLuint id_ = 0;
};

using Texture = Object<&GladGLContext::GenTextures, &GladGLContext::DeleteTextures>;
using Framebuffer = Object<&GladGLContext::GenFramebuffers, &GladGLContext::DeleteFramebuffers>;
using Buffer = Object<&GladGLContext::GenBuffers, &GladGLContext::DeleteBuffers>;
using Pipeline = Object<&GladGLContext::GenProgramPipelines, &GladGLContext::DeleteProgramPipelines>;
using VertexArray = Object<&GladGLContext::GenVertexArrays, &GladGLContext::DeleteVertexArrays>;

/// The driver refused a program's source.
class BuildError final : public Error {
 public:
  BuildError(std::string_view doing, std::string log)
      : Error(machine_fault("cannot {}: {}", doing, log)), log_(std::move(log)) {}

  const std::string& log() const { return log_; }

 private:
  std::string log_;
};

class Program {
 public:
  /// Failing to compile or link is a BuildError: the machine's fault, with the driver's log at the end of the message.
  Program(const Context& context, std::string_view vertex_source, std::string_view fragment_source);
  /// One stage, for a Pipeline. Both need ARB_separate_shader_objects.
  Program(const Context& context, GLenum stage, std::string_view source);

  Program(Program&& other) noexcept : gl_(other.gl_), id_(std::exchange(other.id_, 0)) {}
  Program& operator=(Program&& other) noexcept;
  ~Program();

  GLuint id() const { return id_; }
  /// The location, or -1 if the program does not use it.
  GLint uniform(const char* name) const { return gl_->GetUniformLocation(id_, name); }

 private:
  explicit Program(const Context& context) : gl_(&api(context)), id_(gl_->CreateProgram()) {}

  void attach(GLenum stage, std::string_view source);
  void link();
  bool is_linked() const;

  const GladGLContext* gl_;
  GLuint id_;
};

}  // namespace offstage::gl

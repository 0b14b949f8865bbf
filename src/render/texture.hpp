#pragma once

#include <cstdint>

#include "geometry/rect.hpp"
#include "gl/objects.hpp"

namespace offstage::render {

enum class Format : std::uint8_t { r8, rgba8, rgba16f, rgba32f };

/// A texture of one level, whose first row is its top.
class Texture {
 public:
  /// The texels start with no value. Running out of memory is the machine's fault.
  Texture(const gl::Context& context, PixelSize size, Format format);

  /// `texels` are in the texture's format, in rows `row_length` texels apart.
  void write(const PixelRect& area, const void* texels, int row_length);

  GLuint id() const { return object_.id(); }
  PixelSize size() const { return size_; }
  Format format() const { return format_; }

 private:
  const GladGLContext* gl_;
  gl::Texture object_;
  PixelSize size_;
  Format format_;
};

/// Makes `texture` the colour of the framebuffer that is bound to `binding`.
void attach(const GladGLContext& gl, GLenum binding, const Texture& texture);

}  // namespace offstage::render

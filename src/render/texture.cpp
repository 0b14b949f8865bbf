#include "render/texture.hpp"

#include "base/error.hpp"

namespace offstage::render {
namespace {

struct Layout {
  GLint stored;
  GLenum channels;
  GLenum type;
};

Layout layout_of(Format format) {
  switch (format) {
    case Format::r8: return {GL_R8, GL_RED, GL_UNSIGNED_BYTE};
    case Format::rgba16f: return {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
    case Format::rgba32f: return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
    case Format::rgba8: break;
  }
  return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
}

}  // namespace

Texture::Texture(const gl::Context& context, PixelSize size, Format format)
    : gl_(&gl::api(context)), object_(context), size_(size), format_(format) {
  const Layout layout = layout_of(format);
  gl_->BindTexture(GL_TEXTURE_2D, id());
  // Told first that there are no mipmaps, a driver keeps no room for them.
  gl_->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
  gl_->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl_->TexImage2D(GL_TEXTURE_2D, 0, layout.stored, size.width, size.height, 0, layout.channels, layout.type, nullptr);
  gl::check_errors(context, fmt::format("while making a texture of {} x {} pixels", size.width, size.height));
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the texels.
void Texture::write(const PixelRect& area, const void* texels, int row_length) {
  const Layout layout = layout_of(format_);
  gl_->BindTexture(GL_TEXTURE_2D, id());
  gl_->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
  gl_->PixelStorei(GL_UNPACK_ROW_LENGTH, row_length);
  gl_->TexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.y, area.width, area.height, layout.channels, layout.type, texels);
}

void attach(const GladGLContext& gl, GLenum binding, const Texture& texture) {
  gl.FramebufferTexture2D(binding, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.id(), 0);
}

}  // namespace offstage::render

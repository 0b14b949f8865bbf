#include "render/texture.hpp"

#include <utility>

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
    : context_(&context), size_(size), format_(format) {}

Texture::Texture(const gl::Context& context, std::shared_ptr<const image::Bitmap> bitmap)
    : context_(&context), size_(bitmap->size()), format_(Format::rgba8), fixed_(std::move(bitmap)) {}

void Texture::mirror(PixelSize used, std::optional<image::Rgba8> color) {
  if (!mirror_) mirror_ = std::make_unique<Mirror>();
  mirror_->bitmap().reshape(size_);  // Room for any later use.
  mirror_->reset(used, color);
}

const image::Bitmap& Texture::pixels(const PixelRect& area) const {
  if (fixed_) return *fixed_;
  image::Bitmap& bitmap = mirror_->bitmap();
  for (const PixelRect& stale : mirror_->ready_for_processor(area)) {
    read(stale, &bitmap.row(stale.y)[stale.x], bitmap.width());
  }
  return bitmap;
}

image::Bitmap& Texture::pixels_to_change(const PixelRect& area) {
  pixels(area);
  mirror_->changed_by_processor(area);
  return mirror_->bitmap();
}

image::Bitmap& Texture::pixels_to_replace(const PixelRect& area) {
  mirror_->forget(area);
  return pixels_to_change(area);
}

void Texture::write(const PixelRect& area, const void* texels, int row_length) const {
  const GladGLContext& gl = gl::api(*context_);
  const Layout layout = layout_of(format_);
  gl.BindTexture(GL_TEXTURE_2D, object());
  gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
  gl.PixelStorei(GL_UNPACK_ROW_LENGTH, row_length);
  gl.TexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.y, area.width, area.height, layout.channels, layout.type, texels);
}

void Texture::read(const PixelRect& area, image::Rgba8* texels, int row_length) const {
  const GladGLContext& gl = gl::api(*context_);
  attach(GL_READ_FRAMEBUFFER);
  gl.PixelStorei(GL_PACK_ROW_LENGTH, row_length);
  gl.ReadPixels(area.x, area.y, area.width, area.height, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

GLuint Texture::id() const {
  if (fixed_ && object_.id() == 0) write(PixelRect::of(size_), fixed_->pixels().data(), size_.width);
  send(PixelRect::of(size_));
  return object();
}

void Texture::prepare_for_drawing(const PixelRect& area) {
  send(area);
  if (mirror_) mirror_->changed_by_gl(area);
}

void Texture::attach_for_drawing(const PixelRect& area) {
  prepare_for_drawing(area);
  attach(GL_DRAW_FRAMEBUFFER);
}

void Texture::attach_for_reading() const {
  id();
  attach(GL_READ_FRAMEBUFFER);
}

GLuint Texture::object() const {
  if (object_.id() != 0) return object_.id();
  const GladGLContext& gl = gl::api(*context_);
  const Layout layout = layout_of(format_);
  gl::Texture made(*context_);
  gl.BindTexture(GL_TEXTURE_2D, made.id());
  // Told first that there are no mipmaps, a driver keeps no room for them.
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl.TexImage2D(GL_TEXTURE_2D, 0, layout.stored, size_.width, size_.height, 0, layout.channels, layout.type, nullptr);
  gl::check_errors(*context_, fmt::format("while making a texture of {} x {} pixels", size_.width, size_.height));
  object_ = std::move(made);
  return object_.id();
}

void Texture::send(const PixelRect& area) const {
  if (!mirror_) return;
  object();  // If there is no memory for it, the mirror must not take its tiles to have been sent.
  const image::Bitmap& bitmap = mirror_->bitmap();
  for (const PixelRect& stale : mirror_->ready_for_gl(area))
    write(stale, &bitmap.row(stale.y)[stale.x], bitmap.width());
}

void Texture::attach(GLenum binding) const {
  gl::api(*context_).FramebufferTexture2D(binding, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, object(), 0);
}

}  // namespace offstage::render

#include "render/gl/texture.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace offstage::render::opengl {
namespace {

constexpr int max_small_side = 128;

GLenum type_of(Format format) { return format == Format::rgba8 ? GL_UNSIGNED_BYTE : GL_FLOAT; }

GLint wrap_name(draw::Wrap wrap) {
  switch (wrap) {
    case draw::Wrap::repeat: return GL_REPEAT;
    case draw::Wrap::mirror: return GL_MIRRORED_REPEAT;
    case draw::Wrap::transparent: return GL_CLAMP_TO_BORDER;
    case draw::Wrap::clamp: break;
  }
  return GL_CLAMP_TO_EDGE;
}

}  // namespace

GlTexture::GlTexture(const gl::Context& context, PixelSize size, Format format, Channels channels)
    : Texture(size, format), context_(context), channels_(channels) {
  if (const int side = context.driver().largest_side; std::max(size.width, size.height) > side) {
    throw machine_fault(
        "this needs a texture of {} x {} pixels, and the GL driver's limit is {} a side; use --renderer cpu",
        size.width, size.height, side);
  }
}

GlTexture::GlTexture(const gl::Context& context, std::shared_ptr<const image::Bitmap> bitmap)
    : GlTexture(context, bitmap->size(), Format::rgba8) {
  bitmap_ = std::move(bitmap);
}

const image::Bitmap* GlTexture::small_bitmap() const {
  return std::max(size().width, size().height) <= max_small_side ? bitmap_.get() : nullptr;
}

void GlTexture::write(const PixelRect& area, const void* texels, int row_length) const {
  const GladGLContext& gl = gl::api(context_);
  gl.BindTexture(GL_TEXTURE_2D, id());
  gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
  gl.PixelStorei(GL_UNPACK_ROW_LENGTH, row_length);
  gl.TexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.y, area.width, area.height,
                   channels_ == Channels::red ? GL_RED : GL_RGBA, type_of(format()), texels);
}

void GlTexture::read(const PixelRect& area, Format format, void* texels) const {
  attach(GL_READ_FRAMEBUFFER);
  gl::api(context_).ReadPixels(area.x, area.y, area.width, area.height, GL_RGBA, type_of(format), texels);
}

void GlTexture::attach(GLenum binding) const {
  gl::api(context_).FramebufferTexture2D(binding, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, id(), 0);
}

GLuint GlTexture::id() const {
  if (object_.id() != 0) return object_.id();
  const GladGLContext& gl = gl::api(context_);
  gl::Texture made(context_);
  gl.BindTexture(GL_TEXTURE_2D, made.id());
  // Told first that there are no mipmaps, a driver keeps no room for them.
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl.PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  const bool is_red = channels_ == Channels::red;
  const GLint all_channels = format() == Format::rgba8 ? GL_RGBA8 : GL_RGBA32F;
  gl.TexImage2D(GL_TEXTURE_2D, 0, is_red ? GL_R8 : all_channels, size().width, size().height, 0,
                is_red ? GL_RED : GL_RGBA, type_of(format()), bitmap_ ? bitmap_->pixels().data() : nullptr);
  gl::check_errors(context_, fmt::format("while making a texture of {} x {} pixels", size().width, size().height));
  object_ = std::move(made);
  if (small_bitmap() == nullptr) bitmap_ = nullptr;
  return object_.id();
}

void Binding::bind(const GladGLContext& gl, int unit) const {
  gl.ActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
  gl.BindTexture(GL_TEXTURE_2D, texture ? GlTexture::of(*texture).id() : 0);
  if (!texture) return;
  const GLint filter_name = filter == draw::Filter::linear ? GL_LINEAR : GL_NEAREST;
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter_name);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter_name);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_name(wrap));
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_name(wrap));
}

}  // namespace offstage::render::opengl

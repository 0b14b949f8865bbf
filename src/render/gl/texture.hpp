#pragma once

#include <cstdint>
#include <memory>

#include "draw/source.hpp"
#include "gl/objects.hpp"
#include "image/bitmap.hpp"
#include "render/surface.hpp"

namespace offstage::render::opengl {

/// A GL texture of one level, whose first row is its top. Running out of memory is the machine's fault.
class GlTexture final : public Texture {
 public:
  enum class Channels : std::uint8_t { all, red };

  /// The texels start with no value.
  GlTexture(const gl::Context& context, PixelSize size, Format format, Channels channels = Channels::all);
  /// It shows the bitmap, which goes to GL on first need.
  GlTexture(const gl::Context& context, std::shared_ptr<const image::Bitmap> bitmap);

  static const GlTexture& of(const Texture& texture) { return static_cast<const GlTexture&>(texture); }

  /// Null unless it shows a bitmap that is small enough to share an atlas.
  const image::Bitmap* small_bitmap() const;

  /// `texels` are in the texture's format, in rows `row_length` texels apart.
  void write(const PixelRect& area, const void* texels, int row_length) const;
  /// As rows with no padding, of the format that is asked for.
  void read(const PixelRect& area, Format format, void* texels) const;

  /// Makes it the colour of the framebuffer that is bound there.
  void attach(GLenum binding) const;
  /// It may bind the texture.
  GLuint id() const;

 private:
  bool reshape_memory(PixelSize /*size*/) override { return false; }

  const gl::Context& context_;
  Channels channels_ = Channels::all;
  mutable gl::Texture object_;
  mutable std::shared_ptr<const image::Bitmap> bitmap_;
};

/// A texture as a shader reads it.
struct Binding {
  std::shared_ptr<const Texture> texture;
  draw::Filter filter = draw::Filter::nearest;
  draw::Wrap wrap = draw::Wrap::clamp;

  void bind(const GladGLContext& gl, int unit) const;

  friend bool operator==(const Binding&, const Binding&) = default;
};

}  // namespace offstage::render::opengl

#pragma once

#include <cstdint>
#include <memory>

#include "geometry/rect.hpp"
#include "gl/objects.hpp"
#include "render/mirror.hpp"

namespace offstage::render {

enum class Format : std::uint8_t { r8, rgba8, rgba16f, rgba32f };

/// A texture of one level, whose first row is its top. Some are in the CPU's memory too: those pass between
/// there and GL as each side needs them, and take no memory of GL's until then. Running out of it is the machine's
/// fault.
class Texture {
 public:
  /// The texels start with no value.
  Texture(const gl::Context& context, PixelSize size, Format format);
  /// It shows the bitmap, and never changes.
  Texture(const gl::Context& context, std::shared_ptr<const image::Bitmap> bitmap);

  /// From now on the CPU can work on the first `used` texels, which are bytes, and no others count. They start
  /// with `color`, or with no value.
  void mirror(PixelSize used, std::optional<image::Rgba8> color = std::nullopt);
  /// Whether `pixels` can be asked for.
  bool has_pixels() const { return mirror_ || fixed_; }
  bool is_mirrored() const { return mirror_ != nullptr; }

  /// All the texels, of which those in `area` are current.
  const image::Bitmap& pixels(const PixelRect& area) const;
  image::Bitmap& pixels_to_change(const PixelRect& area);
  /// For one who will set all of `area`, without reading it.
  image::Bitmap& pixels_to_replace(const PixelRect& area);

  /// Into GL's side. `texels` are in the texture's format, in rows `row_length` texels apart.
  void write(const PixelRect& area, const void* texels, int row_length) const;
  /// From GL's side, likewise, but always as bytes.
  void read(const PixelRect& area, image::Rgba8* texels, int row_length) const;

  /// For GL to read. It may bind the texture.
  GLuint id() const;
  /// Says that GL is about to change `area`.
  void prepare_for_drawing(const PixelRect& area);
  /// The same, and makes it the colour of the framebuffer that GL draws into.
  void attach_for_drawing(const PixelRect& area);
  void attach_for_reading() const;

  PixelSize size() const { return size_; }
  Format format() const { return format_; }

 private:
  GLuint object() const;
  void send(const PixelRect& area) const;
  void attach(GLenum binding) const;

  const gl::Context* context_;
  mutable gl::Texture object_;
  PixelSize size_;
  Format format_;
  std::shared_ptr<const image::Bitmap> fixed_;
  std::unique_ptr<Mirror> mirror_;
};

}  // namespace offstage::render

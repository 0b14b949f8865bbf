#pragma once

#include "render/batch.hpp"
#include "render/mask_textures.hpp"
#include "render/patch.hpp"
#include "render/soft_painter.hpp"
#include "render/stamper.hpp"
#include "render/surface.hpp"

namespace offstage::render {

/// Makes surfaces and draws patches into them. Patches wait, so that neighbours are drawn together: whoever changes or
/// destroys a texture behind the painter's back calls `flush` first.
class Painter {
 public:
  Painter(const gl::Context& context, Counts& counts, Method method);

  /// Forgets what a failed frame left waiting.
  void begin_frame(const Working& working);
  bool works_in_floats() const { return pool_.working_format() == Format::rgba32f; }
  bool uses_processor() const { return uses_processor_; }
  void flush();

  Surface cleared(const PixelRect& area, const Color& color = {});
  Surface filled(const Fill& fill, const PixelRect& area);
  /// A surface that fills its texture, and whose pixels have no value yet.
  Surface exact(const PixelRect& area, Format format);
  /// A transparent surface of floats, to add others up in.
  Surface accumulator(const PixelRect& area);
  /// `area` of `source`, which is transparent beyond its own.
  Surface copy(const Surface& source, const PixelRect& area);
  /// The same without a copy, where `source` holds the area.
  Surface fitted(Surface source, const PixelRect& area);
  /// The same pixels as the whole of a texture, which GL can wrap.
  Surface tile(const Surface& source);

  void paint(Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend);

  /// Undoes what was drawn since `saved` was copied from `target`, as far as `cover` does not cover it.
  void restore_outside(Surface& target, const Surface& saved, const Cover& cover);

  void read(const Surface& source, image::Bitmap& pixels);
  /// The same without a copy, for the last owner of a surface.
  void give_up(const Surface& source, image::Bitmap& pixels);
  /// Just the pixels of its area. Only where the painter uses the CPU, and works in bytes.
  image::Bitmap& pixels_to_change(Surface& surface);

 private:
  Surface uncleared(const PixelRect& area);
  void clear(Surface& surface, const Color& color) const;
  void transfer(const Texture& source, Vec2 shift, Surface& target, const PixelRect& area);
  bool try_transfer(Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend);
  void add(const Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend);

  const GladGLContext& gl_;
  Counts& counts_;
  bool uses_processor_;
  SurfacePool pool_;
  gl::Framebuffer reader_;
  MaskTextures masks_;
  Batch batch_;
  Stamper stamper_;  ///< What waits here comes after all that waits in the batch.
  SoftPainter soft_;
};

}  // namespace offstage::render

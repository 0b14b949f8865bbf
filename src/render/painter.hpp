#pragma once

#include <optional>

#include "render/batch.hpp"
#include "render/patch.hpp"
#include "render/stamper.hpp"
#include "render/surface.hpp"

namespace offstage::render {

/// Makes surfaces and draws patches into them. Patches wait, so that neighbours are drawn together: whoever changes or
/// destroys a texture behind the painter's back calls `flush` first.
class Painter {
 public:
  /// With `stamps`, pictures are laid by the processor where it can.
  Painter(const gl::Context& context, Counts& counts, bool stamps);

  /// Forgets what a failed frame left waiting.
  void begin_frame(const Working& working);
  bool works_in_floats() const { return pool_.working_format() == Format::rgba32f; }
  bool stamps() const { return stamper_.has_value(); }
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
  void write(Surface& target, const image::Bitmap& pixels);

 private:
  Surface uncleared(const PixelRect& area);
  void clear(Surface& surface, const Color& color);
  void transfer(const Texture& source, Vec2 shift, Surface& target, const PixelRect& area);
  bool try_transfer(Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend);

  bool try_stamp(const Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend);
  void add(const Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend);
  void read(const Texture& source, const PixelRect& texels, image::Bitmap& pixels);

  const GladGLContext& gl_;
  const Counts& counts_;
  SurfacePool pool_;
  gl::Framebuffer reader_;
  Batch batch_;
  std::optional<Stamper> stamper_;  ///< What waits here comes after all that waits in the batch.
  image::Bitmap fetched_;
};

}  // namespace offstage::render

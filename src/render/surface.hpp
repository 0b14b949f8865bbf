#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "render/renderer.hpp"
#include "render/texture.hpp"

namespace offstage::render {

/// Pixels that are drawn into. Rows run from the top here as in a bitmap, so nothing is ever flipped.
struct Surface {
  std::shared_ptr<Texture> texture;  ///< Null if the area is empty.
  PixelRect viewport;                ///< The pixels that it was made for. The first is the texture's first.
  PixelRect area;                    ///< The part of those that counts. Beyond it the surface is transparent.
  bool opaque = false;               ///< Known to be.
  bool blank = false;                ///< Known to be transparent.
  bool saturates = false;            ///< It holds floats, which must be stopped at 1 as bytes are.

  PixelRect texels(const PixelRect& pixels) const {
    return {pixels.x - viewport.x, pixels.y - viewport.y, pixels.width, pixels.height};
  }
};

/// How the surfaces of one frame are made.
struct Working {
  bool floats = false;   ///< Nothing is rounded to a byte.
  PixelSize exact_size;  ///< Surfaces of this size fill their textures, so that one can be kept without a copy.
};

/// Lends textures to surfaces, and holds a frame's layers to the limits. A texture's size follows from the area asked
/// for alone, never from what is lying idle.
class SurfacePool {
 public:
  /// With `mirrors`, the CPU can work on surfaces of bytes.
  SurfacePool(const gl::Context& context, Counts& counts, bool mirrors)
      : context_(context), counts_(counts), mirrors_(mirrors) {}

  void begin_frame(const Working& working);
  Format working_format() const { return working_.floats ? Format::rgba32f : Format::rgba8; }
  /// Its pixels have no value yet. The texture comes back when its last owner goes.
  /// Its sides are rounded up to `size_step`, so that a layer that moves or grows finds it again.
  Surface take(const PixelRect& area, Format format, int size_step = 32);

 private:
  std::shared_ptr<Texture> texture_of(PixelSize size, Format format);
  void make_room(PixelSize size, Format format);

  const gl::Context& context_;
  Counts& counts_;
  bool mirrors_;
  std::vector<std::shared_ptr<Texture>> textures_;  ///< The last to be lent is last.
  Working working_;
  std::int64_t frame_pixels_ = 0;
};

}  // namespace offstage::render

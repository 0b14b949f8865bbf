#pragma once

#include "render/atlas.hpp"
#include "render/cache.hpp"
#include "render/sampling.hpp"

namespace offstage::render {

/// Turns sources into fills, and keeps their textures and reduced levels. A fill lives until the next is made.
class Pictures {
 public:
  Pictures(const gl::Context& context, Painter& painter, Counts& counts);

  void begin_frame() { atlas_.clear(); }

  /// `to_uv` takes a pixel to the source's uv, before its own map. `near` is a pixel that will be drawn.
  Fill fill(const draw::Source& source, const Affine& to_uv, const Color& tint, Vec2 near);

 private:
  Fill wrapped_fill(const draw::Source& source, const draw::UvMap& map, Affine to_uv, const Color& tint, Vec2 near);
  /// The region at `size`, wherever it best shares a texture with others.
  Texels shared(const draw::Source& source, PixelSize size);
  /// The region at `size`, as the whole of a texture.
  Texels alone(const image::Picture& picture, const PixelRect& region, PixelSize size);

  const gl::Context& context_;
  Painter& painter_;
  Counts& counts_;
  Cache<Texture> textures_;
  Cache<image::Bitmap> small_levels_;
  Atlas atlas_;
};

}  // namespace offstage::render

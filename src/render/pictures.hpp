#pragma once

#include <unordered_map>
#include <unordered_set>

#include "render/atlas.hpp"
#include "render/cache.hpp"
#include "render/polygon.hpp"
#include "render/sampling.hpp"

namespace offstage::render {

/// Turns sources into fills, and keeps their textures and reduced levels. A fill lives until the next is made.
class Pictures {
 public:
  Pictures(const gl::Context& context, Painter& painter, Counts& counts);

  void begin_frame();

  /// `surface` fills its texture.
  void keep(const draw::TextureId& id, Surface surface);
  /// Its levels go with it.
  void release(const draw::TextureId& id);

  /// `to_own_uv` takes a pixel to the source's uv, before its own map. `drawn` is the pixels that will be drawn, or
  /// empty if the fill must hold all of the source.
  Fill fill(const draw::Source& source, const Affine& to_own_uv, const Color& tint, const Polygon& drawn);

 private:
  /// A render texture.
  struct Kept {
    Surface surface;
    image::Bitmap pixels;  ///< Of one that is only in GL, read back when a level first needs them.
    std::unordered_set<Digest> levels;
  };

  Kept& kept(const draw::TextureId& id);
  bool is_opaque(const draw::Source& source);
  /// Whether bytes would lose what the source holds and the target can take.
  bool needs_floats(const draw::Source& source);
  /// The bitmap from which to make the level that is cached under `key`.
  const image::Bitmap& pixels_for(const draw::Source& source, const Digest& key);
  std::shared_ptr<const image::Bitmap> level_of(const draw::Source& source, const Digest& key, const PixelRect& region,
                                                PixelSize size);
  Texture texture_of(std::shared_ptr<const image::Bitmap> level) const;
  Texels float_level(const draw::Source& source, PixelSize size);
  Fill wrapped_fill(const draw::Source& source, PixelSize size, const Affine& to_uv, draw::Wrap wrap,
                    const Color& tint);
  /// `window` of the endless plane that the region makes at `size`, as the whole of a texture.
  Texels excerpt(const draw::Source& source, PixelSize size, const PixelRect& window, draw::Wrap wrap);
  template <class MakeLevel>
  const Texture& upload(const Digest& key, PixelSize size, const MakeLevel& make);
  /// The region at `size`, wherever it best shares a texture with others.
  Texels shared(const draw::Source& source, PixelSize size);
  /// The region at `size`, as the whole of a texture.
  Texels alone(const draw::Source& source, const PixelRect& region, PixelSize size);

  const gl::Context& context_;
  Painter& painter_;
  Counts& counts_;
  Cache<Texture> textures_;
  Cache<image::Bitmap> reduced_levels_;  ///< Those that are copied into textures, and are not textures themselves.
  Atlas atlas_;
  std::unordered_map<Digest, Kept> kept_;
  std::unordered_map<Digest, Surface> float_levels_;  ///< This frame's.
};

}  // namespace offstage::render

#pragma once

#include <unordered_map>
#include <unordered_set>

#include "base/thread_pool.hpp"
#include "render/cache.hpp"
#include "render/graphics.hpp"

namespace offstage::render {

/// Turns sources into shades, and keeps their textures and reduced levels.
class Pictures {
 public:
  /// In a dry run there are no pixels to show, so every source is a stand-in.
  Pictures(Graphics& graphics, ThreadPool& threads, bool is_dry_run);

  void begin_frame();

  /// `surface` is the whole of its texture.
  void keep(const draw::TextureId& id, Surface surface);
  /// Its levels go with it.
  void release(const draw::TextureId& id);

  /// `to_own_uv` takes a pixel to the source's uv, before its own map. `drawn` is the pixels that will be drawn, or
  /// empty if the result must hold all of the source.
  Sampled sampled(const draw::Source& source, const Affine& to_own_uv, const Color& tint, const PixelRect& drawn);

 private:
  /// A render texture.
  struct Kept {
    Surface surface;
    image::Bitmap pixels;  ///< Read back when a level first needs them.
    std::unordered_set<Digest> levels;
  };

  Kept& kept(const draw::TextureId& id);
  /// The bitmap from which to make the level that is cached under `key`.
  const image::Bitmap& pixels_for(const draw::Source& source, const Digest& key);
  /// `region` at `size`, as the whole of a texture.
  std::shared_ptr<const Texture> level(const draw::Source& source, const PixelRect& region, PixelSize size);
  std::shared_ptr<const Texture> float_level(const draw::Source& source, PixelSize size);
  /// `window` of the endless plane that the region makes at `size`.
  std::shared_ptr<const Texture> excerpt(const draw::Source& source, PixelSize size, const PixelRect& window,
                                         draw::Wrap wrap);
  template <class MakeBitmap>
  std::shared_ptr<const Texture> uploaded(const Digest& key, PixelSize size, const MakeBitmap& make);

  Graphics& graphics_;
  ThreadPool& threads_;
  bool is_dry_run_;
  Cache<std::shared_ptr<const Texture>> textures_;
  Cache<image::Bitmap> long_levels_;  ///< Those that no texture holds, from which excerpts are taken.
  std::unordered_map<Digest, Kept> kept_;
  std::unordered_map<Digest, Surface> float_levels_;  ///< This frame's.
};

}  // namespace offstage::render

#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/system/thread_pool.hpp"
#include "render/cache.hpp"
#include "render/graphics.hpp"

namespace offstage::render {

/// Turns sources into shades, and keeps their textures and reduced levels.
class Pictures {
 public:
  /// A level that a frame shows.
  struct Want {
    image::SharedPicture picture;
    image::Level level;
  };
  /// Lists those of the whole frame, in order.
  using Forecast = std::function<std::vector<Want>()>;

  /// In a dry run there are no pixels to show, so every source is a stand-in.
  Pictures(Graphics& graphics, ThreadPool& threads, bool is_dry_run);

  /// With a forecast, a frame's large pictures are decoded side by side. A frame that is a buffer sees the numbers of
  /// other buffers as they are, and any other frame sees them held between 0 and 1.
  void begin_frame(Forecast forecast, bool is_buffer);
  bool is_for_buffer() const { return is_for_buffer_; }
  /// After a dry run: the large ones.
  std::vector<Want> take_wants() { return std::move(wants_); }

  /// `surface` is the whole of its texture. What is kept in a buffer's frame is a buffer.
  void keep(const draw::TextureId& id, Surface surface);
  /// Its levels go with it.
  void release(const draw::TextureId& id);

  /// `to_own_uv` takes a pixel to the source's uv, before its own map. `drawn` is the pixels that will be drawn, or
  /// empty if the result must hold all of the source. `shown` is the uv that a sprite's box spans.
  Sampled sampled(const draw::Source& source, const Affine& to_own_uv, const Color& tint, const PixelRect& drawn,
                  const Rect& shown = {0, 0, 1, 1});
  /// For a drawing with no map of its own: it is drawn on just those pixels.
  Sampled drawn_exactly(const draw::Source& source, const Affine& to_own_uv, const Color& tint, const PixelRect& drawn);
  /// Every texel of a source that is all of a picture or texture, as it is.
  std::shared_ptr<const Texture> texels_of(draw::Source source);

 private:
  /// A render texture.
  struct Kept {
    Surface surface;
    bool is_buffer = false;
    image::Bitmap pixels;  ///< Read back when a level first needs them.
    std::unordered_set<Digest> levels;
  };

  struct Upload {
    std::shared_ptr<const Texture> texture;
    bool opaque = false;
  };

  Kept& kept(const draw::TextureId& id);
  const Surface& surface_of(const draw::TextureId& id);
  /// The level that is cached under `key`.
  std::shared_ptr<const image::Pixels> pixels_of(const draw::Source& source, const image::Level& level,
                                                 const Digest& key);
  void decode_ahead();
  /// As the whole of a texture.
  Upload uploaded(const draw::Source& source, const image::Level& level);
  std::shared_ptr<const Texture> float_level(const draw::Source& source, const image::Level& level);
  /// `part` of the endless plane that the level makes.
  Upload excerpt(const draw::Source& source, const image::Level& level, const PixelRect& part, draw::Wrap wrap);
  template <class MakePixels>
  Upload cached(const Digest& key, PixelSize size, const MakePixels& make);

  Graphics& graphics_;
  ThreadPool& threads_;
  bool is_dry_run_;
  bool is_for_buffer_ = false;
  Cache<Upload> textures_;
  Cache<std::shared_ptr<const image::Pixels>>
      long_levels_;  ///< Those that no texture holds, from which excerpts are taken.
  std::unordered_map<Digest, Kept> kept_;
  std::unordered_map<Digest, Surface> float_levels_;  ///< This frame's.
  Forecast forecast_;                                 ///< Empty once it is used.
  std::vector<Want> wants_;
  std::vector<std::shared_ptr<const image::Pixels>> decoded_ahead_;  ///< Held in their pictures' cache for this frame.
};

}  // namespace offstage::render

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "image/bitmap.hpp"

namespace offstage::render {

/// A texture's pixels in the CPU's memory. For each tile it knows whether they or GL's are the latest, so that
/// only what one side wants of the other's work is ever copied.
class Mirror {
 public:
  /// All its pixels take `color`, when they are first used. Without one, they have no value.
  void reset(PixelSize size, std::optional<image::Rgba8> color);

  /// Makes `area` current in the bitmap, once the caller has fetched the rectangles returned from GL.
  [[nodiscard]] std::vector<PixelRect> ready_for_processor(const PixelRect& area);
  /// Makes `area` current in GL, once the caller has sent it the rectangles returned from the bitmap.
  [[nodiscard]] std::vector<PixelRect> ready_for_gl(const PixelRect& area);
  /// Every pixel of `area` is about to be overwritten, so its value need not be made current.
  void forget(const PixelRect& area);
  void changed_by_processor(const PixelRect& area) { set(tiles_touched(area), State::in_bitmap); }
  void changed_by_gl(const PixelRect& area) { set(tiles_touched(area), State::in_gl); }

  image::Bitmap& bitmap() { return bitmap_; }
  PixelRect whole() const { return PixelRect::of(size_); }

 private:
  enum class State : std::uint8_t { unset, cleared, in_bitmap, in_gl, in_both };

  PixelRect tiles_touched(const PixelRect& area) const;
  State* row_of(int tile_y) { return &states_[static_cast<std::size_t>(tile_y) * static_cast<std::size_t>(across_)]; }
  void set(const PixelRect& tiles, State state);
  /// Gives the pixels of the tiles that it changes.
  std::vector<PixelRect> change(const PixelRect& tiles, State from, State to);
  void finish_clearing(const PixelRect& tiles);

  image::Bitmap bitmap_;
  PixelSize size_;
  image::Rgba8 color_{};
  int across_ = 0;
  std::vector<State> states_;
};

}  // namespace offstage::render

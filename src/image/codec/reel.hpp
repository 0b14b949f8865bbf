#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "image/animation.hpp"

namespace offstage::image {

/// What becomes of a frame's rectangle before the next frame is drawn. These are in APNG's order.
enum class Disposal : std::uint8_t { keep, clear, restore };

/// A frame as its file holds it: a patch on what the frames before it left.
struct ReelFrame {
  PixelRect place;      ///< It may reach past the picture.
  bool blends = false;  ///< If not, it replaces what is under it, alpha and all.
  Disposal disposal = Disposal::keep;
  /// Gives a bitmap of the place's size. It reads the file's bytes, which must still be there.
  std::function<StraightBitmap()> decode;
};

/// The frames of an animated file, none of them decoded.
class Reel {
 public:
  explicit Reel(PixelSize size) : size_(size) {}

  /// Passing a limit on animations is bad input.
  void add(ReelFrame frame, double seconds);
  void set_plays(int plays) { timeline_.plays = plays; }

  const Timeline& timeline() const { return timeline_; }
  const ReelFrame& operator[](std::int64_t index) const { return frames_[static_cast<std::size_t>(index)]; }
  /// The latest frame up to `index` that can be drawn on a clear picture.
  std::int64_t fresh_start(std::int64_t index) const;

 private:
  PixelSize size_;
  Timeline timeline_;
  std::vector<ReelFrame> frames_;
  std::vector<std::int64_t> fresh_starts_;
  std::int64_t pixels_ = 0;
};

}  // namespace offstage::image

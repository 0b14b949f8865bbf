#pragma once

#include <cstdint>
#include <variant>

namespace offstage::jobs {

/// From `first` up to but not including `end`. Never empty.
struct FrameRange {
  std::int64_t first = 0;
  std::int64_t end = 1;
  std::int64_t step = 1;

  static constexpr FrameRange only(std::int64_t frame) { return {frame, frame + 1}; }

  constexpr std::int64_t count() const { return (end - first - 1) / step + 1; }
  constexpr std::int64_t operator[](std::int64_t index) const { return first + index * step; }
};

struct NearestFrame {
  double seconds = 0;
};

struct AllFrames {};

/// The one that is shown when none is asked for.
struct UsualFrame {};

/// Frames at even steps from start to end, or the usual one if that is not the first.
struct FrameSpread {
  std::int64_t max = 1;
};

/// Which frames are wanted, said before a scene's rate and length are known.
using FrameChoice = std::variant<FrameRange, NearestFrame, AllFrames, UsualFrame, FrameSpread>;

/// A time past the last frame that can be asked for is bad input.
FrameRange chosen_frames(const FrameChoice& choice, double fps, std::int64_t frame_count, double usual_seconds = 0);

}  // namespace offstage::jobs

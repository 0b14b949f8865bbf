#pragma once

#include <cstdint>
#include <optional>

/// How animated files say when their frames are shown.
namespace offstage::image {

/// A frame's place in its file. A still picture is the only frame of one.
struct FrameSlot {
  std::int64_t index = 0;
  std::int64_t count = 1;
  double seconds = 1;             ///< How long it is shown.
  std::optional<double> start{};  ///< When it is first shown, unless all the frames last as long.
  int plays = 0;                  ///< How many times the file is played. 0 is for ever.

  constexpr bool is_first() const { return index == 0; }
  constexpr bool is_last() const { return index == count - 1; }
};

/// The largest number that either format can put in a delay.
inline constexpr int max_delay_units = 65'535;
/// Players show a GIF's frame for a tenth of a second if it asks for fewer hundredths than this.
inline constexpr int shortest_gif_delay = 2;

struct DelayFraction {
  int numerator = 0;
  int denominator = 1;

  friend constexpr bool operator==(DelayFraction, DelayFraction) = default;
};

/// The fraction nearest to `seconds` that an APNG can hold.
DelayFraction apng_delay(double seconds);

/// In hundredths of a second. Each frame ends at the hundredth nearest to its true end, so errors do not add up.
int gif_delay(const FrameSlot& slot);

}  // namespace offstage::image

#include "image/codec/frame_time.hpp"

#include <algorithm>
#include <cmath>

namespace offstage::image {

DelayFraction apng_delay(double seconds) {
  const double wanted = std::clamp<double>(seconds, 1.0 / max_delay_units, max_delay_units);
  DelayFraction best;
  double min_miss = wanted;
  for (int denominator = 1; denominator <= max_delay_units && min_miss > wanted * 1e-12; ++denominator) {
    const double numerator = std::round(wanted * denominator);
    if (numerator > max_delay_units) break;
    if (const double miss = std::abs(numerator / denominator - wanted); miss < min_miss) {
      min_miss = miss;
      best = {static_cast<int>(numerator), denominator};
    }
  }
  return best;
}

int gif_delay(const FrameSlot& slot) {
  if (slot.start) {
    const double hundredths = std::round(100 * (*slot.start + slot.seconds)) - std::round(100 * *slot.start);
    return static_cast<int>(std::clamp<double>(hundredths, shortest_gif_delay, max_delay_units));
  }
  const double hundredths = std::clamp<double>(100 * slot.seconds, shortest_gif_delay, max_delay_units);
  const auto start_of = [&](std::int64_t index) { return std::llround(hundredths * static_cast<double>(index)); };
  return static_cast<int>(start_of(slot.index + 1) - start_of(slot.index));
}

}  // namespace offstage::image

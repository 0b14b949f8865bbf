#include "image/codec/frame_time.hpp"

#include <algorithm>
#include <cmath>

namespace offstage::image {

DelayFraction apng_delay(double seconds) {
  const double wanted = std::clamp<double>(seconds, 1.0 / most_delay_units, most_delay_units);
  DelayFraction best;
  double least_miss = wanted;
  for (int denominator = 1; denominator <= most_delay_units && least_miss > wanted * 1e-12; ++denominator) {
    const double numerator = std::round(wanted * denominator);
    if (numerator > most_delay_units) break;
    if (const double miss = std::abs(numerator / denominator - wanted); miss < least_miss) {
      least_miss = miss;
      best = {static_cast<int>(numerator), denominator};
    }
  }
  return best;
}

int gif_delay(const FrameSlot& slot) {
  const double hundredths = std::clamp<double>(100 * slot.seconds, shortest_gif_delay, most_delay_units);
  const auto start_of = [&](std::int64_t index) { return std::llround(hundredths * static_cast<double>(index)); };
  return static_cast<int>(start_of(slot.index + 1) - start_of(slot.index));
}

}  // namespace offstage::image

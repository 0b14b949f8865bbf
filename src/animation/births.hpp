#pragma once

#include <vector>

#include "animation/emitter_settings.hpp"

namespace offstage::animation {

/// Step n runs from (n - 1) / 60 s to n / 60 s. A particle born in it is one step old at its end.
struct Birth {
  std::int64_t step = 0;
  double life = 0;  ///< In steps.
  Seed seed;
};

/// The end of a step, when the settings and the emitter's place are read for those born in it.
inline Instant end_of_step(const Instant& when, std::int64_t step) {
  return when.at_time(static_cast<double>(step) / steps_a_second);
}

/// A time in steps. It is whole if it is within the tolerance of a step's end.
double in_steps(double seconds);

/// The births of the particles that are alive at `when`, oldest first. Its cost grows with the time only if there is an
/// emission rate and that, the pool or the life is animated.
std::vector<Birth> births_of_the_living(const EmitterSettings& settings, const Instant& when, Seed seed);

}  // namespace offstage::animation

#pragma once

#include "animation/script.hpp"

namespace offstage::animation {

/// It costs the same at any time. The body is not endless.
std::shared_ptr<const Change> make_repeat(Script body, double times, Quantity quantity);

/// Empty by default.
struct Period {
  double begin = endless;
  double end = 0;
};

/// The cues, with the turns of repeats that touch `period` written out, so that each of those turns starts from what
/// other changes have made of the value. A repeat with too many of them stays whole, and keeps its own course.
std::vector<Cue> unroll(std::span<const Cue> cues, Period period);

}  // namespace offstage::animation

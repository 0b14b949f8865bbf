#pragma once

#include <vector>

#include "animation/emitter_settings.hpp"

namespace offstage::animation {

/// A particle at one instant, in its emitter's space, with y up.
struct Particle {
  std::int64_t birth_step = 0;
  Vec2 position;
  double size = 0;
  double spin = 0;  ///< Degrees clockwise.
  Color color;
};

struct Swarm {
  std::vector<Particle> particles;  ///< Oldest first.
  std::int64_t steps_taken = 0;     ///< By all the particles whose paths have no formula.
};

/// The live particles. At the end of each of the engine's steps they are where it has them, and they move smoothly
/// in between.
Swarm swarm_at(const EmitterSettings& settings, const Instant& when, Seed seed);

}  // namespace offstage::animation

#include "animation/random_track.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::animation {

Components RandomTrack::at(const Instant& when) const {
  return draw(when.seed.with(rules_.seed).with(static_cast<std::uint64_t>(draws_before(when))));
}

Components RandomTrack::integral(const Instant& when) const {
  const std::int64_t draws = draws_before(when);
  if (draws > limits::summed_steps) {
    throw Error(Fault::input,
                fmt::format("a \"random\" speed changes {} times before frame {}, which is over the limit of {}", draws,
                            when.frame, limits::summed_steps));
  }
  const Seed seed = when.seed.with(rules_.seed);
  Components sum{};
  for (std::int64_t i = 0; i < draws; ++i) sum = sum + draw(seed.with(static_cast<std::uint64_t>(i)));
  const double held = static_cast<double>(rules_.every.value_or(0)) / when.fps;
  return sum * held + at(when) * (when.seconds - static_cast<double>(draws) * held);
}

Components RandomTrack::draw(Seed seed) const {
  Components value{};
  for (std::size_t i = 0; i < rules_.width; ++i) {
    const double share = seed.with(i / rules_.together).uniform();
    const double low = rules_.low[i];
    const double high = rules_.high[i];
    value[i] = rules_.whole ? std::min(low, high) + std::floor(share * (std::abs(high - low) + 1))
                            : low + (high - low) * share;
  }
  return value;
}

}  // namespace offstage::animation

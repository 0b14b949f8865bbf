#include "animation/particles.hpp"

#include <algorithm>
#include <numbers>
#include <span>

#include "animation/births.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/math.hpp"
#include "geometry/affine.hpp"

namespace offstage::animation {
namespace {

constexpr double step_seconds = 1 / steps_a_second;
/// As a finishing size or radius.
constexpr double as_at_start = -1;

/// The values that one particle is born with.
class Traits {
 public:
  Traits(const BySetting<double>& numbers, Seed seed) : numbers_(numbers), seed_(seed) {}

  double stated(Setting setting) const { return numbers_.of(setting); }
  double scattered(Setting variance) const {
    const double max = stated(variance);
    return max == 0 ? 0 : max * (2 * seed_.with(static_cast<std::uint64_t>(variance)).uniform() - 1);
  }
  double varied(Setting setting) const { return stated(setting) + scattered(variance_of(setting)); }

  /// `share` of the way from one value to another, each first held to a range.
  double between(Setting start, Setting finish, double share, double min = -HUGE_VAL, double max = HUGE_VAL) const {
    const double from = std::clamp(varied(start), min, max);
    return from + (std::clamp(varied(finish), min, max) - from) * share;
  }
  double length_between(Setting start, Setting finish, double share, double min) const {
    return between(start, finish, stated(finish) == as_at_start ? 0 : share, min);
  }
  double flip() const { return stated(Setting::y_flipped) < 0 ? -1 : 1; }

 private:
  const BySetting<double>& numbers_;
  Seed seed_;
};

/// A particle in gravity mode. The flip is already in its velocity and accelerations.
struct Flight {
  Vec2 position;
  Vec2 velocity;
  Vec2 gravity;
  double radial = 0;
  double tangential = 0;
  double age = 0;  ///< In steps.
  std::size_t particle = 0;

  Vec2 acceleration() const {
    const double distance = length(position);
    const Vec2 out = distance > 0 ? position * (1 / distance) : Vec2{};
    return gravity + out * radial + Vec2{-out.y, out.x} * tangential;
  }
  void step() {
    velocity = velocity + acceleration() * step_seconds;
    position = position + velocity * step_seconds;
  }
  /// The sum of the engine's steps under an acceleration that does not change.
  Vec2 position_after(double steps) const {
    const double seconds = steps * step_seconds;
    return position + velocity * seconds + acceleration() * (seconds * (seconds + step_seconds) / 2);
  }
};

Flight launch(const Traits& traits, double age, std::size_t particle) {
  const double flip = traits.flip();
  return {.position = {traits.scattered(Setting::spread_x), traits.scattered(Setting::spread_y)},
          .velocity = direction(traits.varied(Setting::angle)) * (traits.varied(Setting::speed) * flip),
          .gravity = Vec2{traits.stated(Setting::gravity_x), traits.stated(Setting::gravity_y)} * flip,
          .radial = traits.varied(Setting::radial) * flip,
          .tangential = traits.varied(Setting::tangential) * flip,
          .age = age,
          .particle = particle};
}

Vec2 orbit_position(const Traits& traits, double age, double share) {
  const Vec2 way = direction(traits.varied(Setting::angle) + traits.varied(Setting::orbit) * age * step_seconds);
  const double radius = traits.length_between(Setting::start_radius, Setting::finish_radius, share, -HUGE_VAL);
  return Vec2{way.x, way.y * traits.flip()} * -radius;
}

/// All of a particle but its position, `share` of the way through its life.
Particle looks_of(const Traits& traits, std::int64_t birth_step, double share) {
  const auto channel = [&](Setting start, Setting finish) { return traits.between(start, finish, share, 0, 1); };
  return {
      .birth_step = birth_step,
      .size = traits.length_between(Setting::start_size, Setting::finish_size, share, 0),
      .spin = traits.between(Setting::start_spin, Setting::finish_spin, share),
      .color = {channel(Setting::start_red, Setting::finish_red), channel(Setting::start_green, Setting::finish_green),
                channel(Setting::start_blue, Setting::finish_blue),
                channel(Setting::start_alpha, Setting::finish_alpha)}};
}

/// Steps flights, oldest first, to their ages. Neighbours go together, since each step waits long for a square root.
void fly(std::span<Flight> flights, Swarm& swarm) {
  double steps = 0;
  for (const Flight& flight : flights) steps += std::floor(flight.age);
  if (steps > limits::particle_steps) {
    throw bad_input("particles with radial or tangential acceleration need {} steps, over the limit of {}", steps,
                    limits::particle_steps);
  }
  constexpr std::size_t together = 16;
  for (std::size_t first = 0; first < flights.size(); first += together) {
    std::span<Flight> moving = flights.subspan(first, std::min(together, flights.size() - first));
    for (std::int64_t taken = 0; !moving.empty();) {
      if (const double left = moving.back().age - static_cast<double>(taken); left < 1) {
        swarm.particles[moving.back().particle].position = moving.back().position_after(left);
        moving = moving.first(moving.size() - 1);
        continue;
      }
      for (Flight& flight : moving) flight.step();
      swarm.steps_taken += std::ssize(moving);
      ++taken;
    }
  }
}

}  // namespace

Swarm swarm_at(const EmitterSettings& settings, const Instant& when, Seed seed) {
  const std::vector<Birth> births = births_of_the_living(settings, when, seed);
  const double now = in_steps(when.seconds);
  Swarm swarm;
  swarm.particles.reserve(births.size());
  std::vector<Flight> curving;
  BySetting<double> numbers{};
  bool spin_is_direction = false;
  for (const Birth& birth : births) {
    if (swarm.particles.empty() || swarm.particles.back().birth_step != birth.step) {
      const Instant then = end_of_step(when, birth.step);
      for (std::size_t i = 0; i < setting_count; ++i) numbers[i] = settings.numbers[i].at(then);
      spin_is_direction = settings.spin_is_direction.at(then);
    }
    const Traits traits(numbers, birth.seed);
    const double age = now - static_cast<double>(birth.step - 1);
    Particle& particle = swarm.particles.emplace_back(looks_of(traits, birth.step, age / birth.life));
    if (traits.stated(Setting::emitter_type) >= 1) {
      particle.position = orbit_position(traits, age, age / birth.life);
      continue;
    }
    const Flight flight = launch(traits, age, swarm.particles.size() - 1);
    if (spin_is_direction) {
      const Vec2 way = flight.velocity * traits.flip();
      const double heading = way == Vec2{} ? 0 : math::atan2(way.y, way.x) * 180 / std::numbers::pi;
      particle.spin -= traits.varied(Setting::start_spin) + heading;
    }
    if (flight.radial == 0 && flight.tangential == 0) {
      particle.position = flight.position_after(age);
    } else {
      curving.push_back(flight);
    }
  }
  fly(curving, swarm);
  return swarm;
}

}  // namespace offstage::animation

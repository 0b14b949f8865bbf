#include "animation/births.hpp"

#include <algorithm>
#include <functional>
#include <numbers>
#include <queue>

#include "base/error.hpp"
#include "base/math.hpp"

namespace offstage::animation {
namespace {

constexpr double step_tolerance = time_tolerance * steps_a_second;

/// The lives of particles that are not dead at birth lie evenly between two lengths, in steps.
struct Lives {
  double stated = 0;
  double variance = 0;

  static Lives of(const EmitterSettings& settings, const Instant& when) {
    return {settings.numbers.of(Setting::life).at(when) * steps_a_second,
            std::abs(settings.numbers.of(Setting::life_variance).at(when)) * steps_a_second};
  }

  double shortest() const { return std::max(0.0, stated - variance); }
  double longest() const { return stated + variance; }
  double mean() const { return (shortest() + longest()) / 2; }
  double at(double share) const { return shortest() + (longest() - shortest()) * share; }
  /// The share of particles that are not dead at birth.
  double viable() const { return variance <= stated ? 1 : longest() / (2 * variance); }
};

/// Keeps the births that happen and that are still alive.
class Census {
 public:
  Census(const EmitterSettings& settings, const Instant& when)
      : duration_(settings.numbers.of(Setting::duration)), when_(when), now_(in_steps(when.seconds)) {}

  /// The step that is under way, or has just ended.
  double step() const { return std::ceil(now_); }

  void offer(double step, double life, Seed seed) {
    if (step < 1 || now_ - (step - 1) >= life - step_tolerance) return;
    const auto whole_step = static_cast<std::int64_t>(step);
    const double duration = duration_.at(end_of_step(when_, whole_step));
    if (duration >= 0 && step - 1 > in_steps(duration)) return;
    if (births_.size() == limits::particles) {
      throw bad_input("more particles are alive than the limit of {}", limits::particles);
    }
    births_.push_back({whole_step, life, seed});
  }

  std::vector<Birth> take() {
    std::ranges::stable_sort(births_, {}, &Birth::step);
    return std::move(births_);
  }

 private:
  const Animated<double>& duration_;
  Instant when_;
  double now_;
  std::vector<Birth> births_;
};

/// A pool whose every slot is refilled when its particle dies, so that it never holds more than its size.
/// The lives in a slot come in pairs, one as much longer than the mean as the other is shorter. Every pair takes the
/// same time, so the one for any moment is found by a division.
class Pool {
 public:
  Pool(int size, const Lives& lives, Seed seed, Census& census)
      : size_(size), lives_(lives), seed_(seed), census_(census) {}

  void count() {
    // Where lives are mostly far longer than the stated one, the rate fills the pool before many die.
    const bool fills_at_once = lives_.variance > 2 * lives_.stated;
    for (int slot = 0; slot < size_; ++slot) {
      if (fills_at_once) {
        count_after_first(slot, lives_.stated / lives_.viable() * (slot + 1) / size_, lives_.stated <= 0);
      } else {
        count_pairs(slot, even_start(slot));
      }
    }
  }

  /// For a `rate`, in births a step, that fills the pool before its particles die.
  void count_filling(double rate) {
    for (int slot = 0; slot < size_; ++slot) count_after_first(slot, (slot + 1) / rate - step_tolerance, false);
  }

 private:
  /// Slots take turns, as if they had always run: births are then at the engine's rate from the first step on.
  double even_start(int slot) const {
    const double turn = lives_.mean() * (slot + 1) / size_;
    return turn - lives_.mean() * (slot % 2 == 0 ? 2 : 3);
  }

  void count_after_first(int slot, double turn, bool is_tried_again) {
    const Seed first = seed_.with("first").with(slot);
    // With no stated life, a slot is tried again in each step until its particle is not dead at birth.
    const double tries = is_tried_again ? std::floor(-math::log2(1 - first.with("tries").uniform())) : 0;
    const double step = std::max(1.0, std::ceil(turn)) + tries;
    const double life = lives_.at(first.uniform());
    if (census_.step() >= step + life) {
      count_pairs(slot, step + life);
    } else if (census_.step() >= step) {
      census_.offer(step, life, first);
    }
  }

  void count_pairs(int slot, double start) {
    const double period = 2 * lives_.mean();
    const double now = census_.step() + step_tolerance;
    const double pair = std::floor((now - start) / period);
    const Seed of_pair = seed_.with(static_cast<std::uint64_t>(pair));
    // The golden ratio spreads neighbours' lives evenly, and with them the births that follow.
    const double spread = of_pair.uniform() + slot * std::numbers::phi;
    const double first_life = lives_.at(spread - std::floor(spread));
    const double first_birth = start + pair * period;
    const bool second = now >= first_birth + first_life;
    const double birth = second ? first_birth + first_life : first_birth;
    census_.offer(std::ceil(birth - step_tolerance), second ? period - first_life : first_life,
                  of_pair.with(2 * slot + (second ? 1 : 0)));
  }

  int size_;
  Lives lives_;
  Seed seed_;
  Census& census_;
};

/// For a steady `rate`, in births a step, that never fills the pool.
void count_evenly(double rate, const Lives& lives, Seed seed, Census& census) {
  const double before = std::floor(std::max(0.0, census.step() - lives.longest() - 1) * rate);
  const auto count = static_cast<std::int64_t>(std::ceil((lives.longest() + 1) * rate)) + 1;
  for (std::int64_t index = 1; index <= count; ++index) {
    const double number = before + static_cast<double>(index);
    const double step = std::max(1.0, std::ceil(number / rate - step_tolerance));
    const Seed own = seed.with(static_cast<std::uint64_t>(std::fmod(number, 0x1p53)));
    if (step <= census.step()) census.offer(step, lives.at(own.uniform()), own);
  }
}

/// For an emission rate, in births a step, where nothing is animated.
void count_at_rate(int size, double emission_rate, const Lives& lives, Seed seed, Census& census) {
  const double rate = emission_rate * lives.viable();
  if (rate * lives.longest() <= size) {
    count_evenly(rate, lives, seed, census);
  } else if (rate * lives.mean() < size) {
    // Even births would overflow the pool by chance. A smaller one that is always full has the same rate.
    Pool(std::max(1, static_cast<int>(std::lround(rate * lives.mean()))), lives, seed, census).count();
  } else {
    Pool(size, lives, seed, census).count_filling(rate);
  }
}

/// For an emission rate where something is animated: the engine's own counter and pool, from the first step.
void count_from_start(const EmitterSettings& settings, const Instant& when, Seed seed, Census& census) {
  const auto last = static_cast<std::int64_t>(census.step());
  std::int64_t work = last;
  const auto check_work = [&] {
    if (work <= limits::summed_steps) return;
    throw bad_input(R"(an animated emitter with an "emission_rate" needs {} or more steps and births; the limit is {})",
                    work, limits::summed_steps);
  };
  check_work();
  std::priority_queue<double, std::vector<double>, std::greater<>> deaths;
  double owed = step_tolerance;
  for (std::int64_t step = 1; step <= last; ++step) {
    const Instant then = end_of_step(when, step);
    const auto start = static_cast<double>(step - 1);
    while (!deaths.empty() && deaths.top() <= start + step_tolerance) deaths.pop();
    const Lives lives = Lives::of(settings, then);
    const double room =
        std::floor(settings.numbers.of(Setting::max_particles).at(then)) - static_cast<double>(deaths.size());
    if (room <= 0 || lives.longest() <= 0) continue;
    owed += std::max(0.0, settings.numbers.of(Setting::emission_rate).at(then)) * lives.viable() / steps_a_second;
    const auto born = static_cast<std::int64_t>(std::min(owed, room));
    owed -= std::floor(owed);
    work += born;
    check_work();
    for (std::int64_t index = 0; index < born; ++index) {
      const Seed own = seed.with(step).with(index);
      const double life = lives.at(own.uniform());
      deaths.push(start + life);
      census.offer(start + 1, life, own);
    }
  }
}

/// For a rate that changes: the engine's counter, which starts afresh each second so that it needs no history.
void count_metered(const EmitterSettings& settings, const Instant& when, Seed seed, Census& census) {
  constexpr auto epoch = static_cast<std::int64_t>(steps_a_second);
  const double longest = settings.longest_life * steps_a_second;
  const auto last = static_cast<std::int64_t>(census.step());
  const auto first = static_cast<std::int64_t>(std::max(0.0, census.step() - longest - 1)) / epoch * epoch + 1;
  std::int64_t work = last - first;
  double owed = 0;
  for (std::int64_t step = first; step <= last; ++step) {
    const Instant then = end_of_step(when, step);
    const Lives lives = Lives::of(settings, then);
    const double rate =
        lives.longest() > 0 ? settings.numbers.of(Setting::max_particles).at(then) / std::max(1.0, lives.mean()) : 0;
    if (step % epoch == 1) owed = std::fmod(rate * static_cast<double>(step - 1) + step_tolerance, 1);
    owed += rate;
    const auto born = static_cast<std::int64_t>(owed);
    owed -= static_cast<double>(born);
    if (work += born; work > limits::summed_steps) {
      throw bad_input("lives of up to {} s need {} or more steps and births to be looked at; the limit is {}",
                      settings.longest_life, work, limits::summed_steps);
    }
    for (std::int64_t index = 0; index < born; ++index) {
      const Seed own = seed.with(step).with(index);
      census.offer(static_cast<double>(step), std::min(longest, lives.at(own.uniform())), own);
    }
  }
}

}  // namespace

double in_steps(double seconds) {
  const double steps = seconds * steps_a_second;
  return std::abs(steps - std::round(steps)) <= step_tolerance ? std::round(steps) : steps;
}

std::vector<Birth> births_of_the_living(const EmitterSettings& settings, const Instant& when, Seed seed) {
  if (when.seconds <= 0) return {};
  if (when.seconds > limits::magnitude) {
    throw bad_input("particles are asked for at {} s; the limit is {}", when.seconds, limits::magnitude);
  }
  Census census(settings, when);
  const Animated<double>& size = settings.numbers.of(Setting::max_particles);
  const Animated<double>& rate = settings.numbers.of(Setting::emission_rate);
  const bool has_rate = !rate.is_constant() || rate.initial() > 0;
  if (!size.is_constant() || !rate.is_constant() || !settings.numbers.of(Setting::life).is_constant() ||
      !settings.numbers.of(Setting::life_variance).is_constant()) {
    (has_rate ? count_from_start : count_metered)(settings, when, seed, census);
  } else if (const Lives lives = Lives::of(settings, when); lives.longest() > 1 && size.initial() >= 1) {
    const auto slots = static_cast<int>(size.initial());
    if (has_rate) {
      count_at_rate(slots, rate.initial() / steps_a_second, lives, seed, census);
    } else {
      Pool(slots, lives, seed, census).count();
    }
  }
  return census.take();
}

}  // namespace offstage::animation

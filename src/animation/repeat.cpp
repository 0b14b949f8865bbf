#include "animation/repeat.hpp"

#include <algorithm>
#include <utility>

#include "base/limits.hpp"
#include "base/math.hpp"

namespace offstage::animation {
namespace {

/// Every frame passes over the cues that are written out, so there must be few.
constexpr double max_unrolled_cues = 1'000;

/// Keeps a scale that doubles for ever from becoming infinite, and then not a number.
double bounded(double value) { return std::clamp(value, -1e100, 1e100); }

/// What one turn makes of a value: `factor` × start + `offset`.
struct Iteration {
  Components factor{};
  Components offset{};

  static Iteration of(const Change& body, Quantity quantity) {
    Iteration turn{.offset = body.at({}, body.duration())};
    Components probe{};
    for (std::size_t i = 0; i < probe.size(); ++i) {
      probe[i] = quantity == Quantity::angle ? 1 : std::max(1.0, std::abs(turn.offset[i]));
    }
    const Components rise = body.at(probe, body.duration()) - turn.offset;
    for (std::size_t i = 0; i < probe.size(); ++i) {
      const double factor = quantity == Quantity::angle ? std::round(std::remainder(rise[i], 360)) : rise[i] / probe[i];
      // A rounding error in a factor of 1 would grow with every turn.
      turn.factor[i] = std::abs(factor - std::round(factor)) < 1e-12 ? std::round(factor) : factor;
    }
    return turn;
  }

  Components after(double turns, Components value) const {
    if (turns == 0) return value;
    for (std::size_t i = 0; i < value.size(); ++i) {
      const double compounded = factor[i] == 1 ? 1 : bounded(math::pow(factor[i], turns));
      const double offsets = factor[i] == 1 ? turns : (compounded - 1) / (factor[i] - 1);
      value[i] = bounded(compounded * value[i] + offsets * offset[i]);
    }
    return value;
  }
};

struct RepeatBody {
  Script script;
  std::shared_ptr<const Change> whole;
  Iteration turn;
};

class Repeat final : public Change {
 public:
  Repeat(std::shared_ptr<const RepeatBody> body, double times)
      : Change(repeated_duration(body->script.duration, times), body->whole->cost()),
        body_(std::move(body)),
        times_(times) {}

  Components at(const Components& start, double time) const override {
    const bool is_over = period() == 0 || time >= duration() - time_tolerance;
    if (is_over) return body_->whole->at(body_->turn.after(times_ - 1, start), period() + (time - duration()));
    const double done = std::min(turns_by(time + time_tolerance), times_ - 1);
    return body_->whole->at(body_->turn.after(done, start), time - done * period());
  }

  /// Adds itself to `cues`, with the turns in `window` written out if `room` allows.
  void unroll_into(std::vector<Cue>& cues, double begin, Period window, double& room) const;

 private:
  double period() const { return body_->script.duration; }
  double turns_by(double time) const { return std::clamp(std::floor(time / period()), 0.0, times_); }

  std::shared_ptr<const RepeatBody> body_;
  double times_;
};

void add_unrolled(std::vector<Cue>& cues, const Cue& cue, Period window, double& room) {
  const auto* repeat = dynamic_cast<const Repeat*>(cue.change.get());
  const bool touches = cue.begin <= window.end + time_tolerance && cue.end() >= window.begin - time_tolerance;
  if (repeat != nullptr && touches && repeat->duration() > 0) {
    repeat->unroll_into(cues, cue.begin, window, room);
  } else {
    cues.push_back(cue);
  }
}

void Repeat::unroll_into(std::vector<Cue>& cues, double begin, Period window, double& room) const {
  const auto add_whole = [&](double first, double times) {
    if (times > 0) cues.push_back({begin + first * period(), std::make_shared<Repeat>(body_, times)});
  };
  const double first = turns_by(window.begin - begin - time_tolerance);
  const double count = std::min(turns_by(window.end - begin + time_tolerance) + 1, times_) - first;
  const double needed = count * static_cast<double>(body_->script.cues.size());
  if (count <= 0 || needed > room) {
    add_whole(0, times_);
    return;
  }
  room -= needed;
  add_whole(0, first);
  for (int i = 0; i < count; ++i) {
    for (const Cue& cue : body_->script.cues) {
      add_unrolled(cues, {begin + (first + i) * period() + cue.begin, cue.change}, window, room);
    }
  }
  add_whole(first + count, times_ - first - count);
}

}  // namespace

std::shared_ptr<const Change> make_repeat(Script body, double times, Quantity quantity) {
  std::shared_ptr<const Change> whole = compile(body, quantity);
  // What costs more is refused by whoever asked for it, and must not be worked out first.
  const Iteration turn = whole->cost() <= limits::summed_steps ? Iteration::of(*whole, quantity) : Iteration{};
  return std::make_shared<Repeat>(std::make_shared<RepeatBody>(RepeatBody{std::move(body), std::move(whole), turn}),
                                  times);
}

std::vector<Cue> unroll(std::span<const Cue> cues, Period period) {
  std::vector<Cue> unrolled;
  double room = period.begin <= period.end + time_tolerance ? max_unrolled_cues : 0;
  for (const Cue& cue : cues) add_unrolled(unrolled, cue, period, room);
  return unrolled;
}

}  // namespace offstage::animation

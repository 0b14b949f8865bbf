#include <algorithm>
#include <utility>

#include "animation/script.hpp"

namespace offstage::animation {
namespace {

struct RankedCue : Cue {
  std::size_t rank = 0;  ///< Its place in the script.
};

/// Sorted by when they begin; those that begin together keep the script's order.
std::vector<RankedCue> by_beginning(std::vector<Cue> cues) {
  std::vector<RankedCue> ranked;
  ranked.reserve(cues.size());
  for (Cue& cue : cues) ranked.push_back({std::move(cue), ranked.size()});
  std::ranges::stable_sort(ranked, {}, &Cue::begin);
  for (std::size_t i = 1; i < ranked.size(); ++i) {
    if (ranked[i].begin - ranked[i - 1].begin <= time_tolerance) ranked[i].begin = ranked[i - 1].begin;
  }
  std::ranges::sort(ranked, {}, [](const RankedCue& cue) { return std::pair(cue.begin, cue.rank); });
  return ranked;
}

/// A cue is worked out once, and again for each that starts while it runs.
double cost_of(std::span<const RankedCue> cues) {
  double cost = 0;
  for (auto cue = cues.begin(); cue != cues.end(); ++cue) {
    const auto after = std::ranges::lower_bound(cue + 1, cues.end(), cue->end() - time_tolerance, {}, &Cue::begin);
    cost += cue->change->cost() * static_cast<double>(after - cue);
  }
  return cost;
}

/// One pass along a script's cues, in which each starts from the value that the earlier ones have made.
class Sweep {
 public:
  Sweep(const Components& start, Quantity quantity) : adds_(quantity == Quantity::position), settled_{start} {}

  void start(const RankedCue& cue) {
    settle(cue.begin);
    Write value = settled_;
    for (const Running& other : running_) {
      if (other.cue->begin == cue.begin) continue;
      // Those before it in the script have written at this moment already, and those after it only just before.
      combine(value, other, cue.begin - other.cue->begin, cue.begin, other.cue->rank < cue.rank);
    }
    running_.push_back({&cue, value.value});
  }

  /// `overshoot` is how far an easing has gone past `time`, which is then an end of the script.
  Components finish(double time, double overshoot) const {
    Write value = settled_;
    for (const Running& each : running_) {
      const bool has_ended = each.cue->end() < time - time_tolerance;
      const double own_time = std::clamp(time - each.cue->begin, 0.0, each.cue->change->duration());
      combine(value, each, has_ended ? own_time : own_time + overshoot, has_ended ? each.cue->end() : time, true);
    }
    return value.value;
  }

 private:
  struct Running {
    const RankedCue* cue;
    Components start;
  };
  struct Write {
    Components value;
    double time = -endless;
    std::pair<bool, std::size_t> precedence{};
  };

  void settle(double time) {
    std::erase_if(running_, [&](const Running& each) {
      const bool has_ended = each.cue->end() <= time + time_tolerance;
      if (has_ended) combine(settled_, each, each.cue->change->duration(), each.cue->end(), true);
      return has_ended;
    });
  }

  void combine(Write& last, const Running& each, double own_time, double time, bool is_fresh) const {
    const Write next{each.cue->change->at(each.start, own_time), time, {is_fresh, each.cue->rank}};
    if (adds_) {
      last.value = next.value + (last.value - each.start);
    } else if (std::abs(time - last.time) <= time_tolerance ? next.precedence > last.precedence : time > last.time) {
      last = next;
    }
  }

  bool adds_;
  Write settled_;  ///< What the cues that have ended have made.
  std::vector<Running> running_;
};

class CompiledScript final : public Change {
 public:
  CompiledScript(double duration, std::vector<RankedCue> cues, Quantity quantity)
      : Change(duration, cost_of(cues)), cues_(std::move(cues)), quantity_(quantity) {}

  Components at(const Components& start, double time) const override {
    const double held = std::clamp(time, 0.0, duration());
    Sweep sweep(start, quantity_);
    for (const RankedCue& cue : cues_) {
      if (cue.begin > held + time_tolerance) break;
      sweep.start(cue);
    }
    return sweep.finish(held, time - held);
  }

 private:
  std::vector<RankedCue> cues_;
  Quantity quantity_;
};

}  // namespace

std::shared_ptr<const Change> compile(Script script, Quantity quantity) {
  if (script.cues.size() == 1 && script.cues[0].begin == 0 && script.cues[0].end() == script.duration) {
    return script.cues[0].change;
  }
  return std::make_shared<CompiledScript>(script.duration, by_beginning(std::move(script.cues)), quantity);
}

}  // namespace offstage::animation

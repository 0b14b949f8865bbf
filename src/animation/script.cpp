#include "animation/script.hpp"

#include <algorithm>
#include <utility>

#include "animation/repeat.hpp"

namespace offstage::animation {
namespace {

/// Exactly 0 and 1 at times that count as the ends.
double share_of(double time, double duration) {
  if (duration <= time_tolerance || std::abs(time - duration) <= time_tolerance) return 1;
  return std::abs(time) <= time_tolerance ? 0 : time / duration;
}

class SimpleChange final : public Change {
 public:
  SimpleChange(double duration, const Easing& ease, Formula formula)
      : Change(duration, 1), ease_(ease), formula_(std::move(formula)) {}

  Components at(const Components& start, double time) const override {
    const double share = share_of(time, duration());
    return formula_(start, {ease_.at(share), share >= 1});
  }

 private:
  Easing ease_;
  Formula formula_;
};

class WarpedChange final : public Change {
 public:
  WarpedChange(std::shared_ptr<const Change> inner, const Easing& ease)
      : Change(inner->duration(), inner->cost()), inner_(std::move(inner)), ease_(ease) {}

  Components at(const Components& start, double time) const override {
    return inner_->at(start, ease_.at(share_of(time, duration())) * duration());
  }

 private:
  std::shared_ptr<const Change> inner_;
  Easing ease_;
};

Script script_of(std::shared_ptr<const Change> change) {
  const double duration = change->duration();
  return {duration, {{0, std::move(change)}}};
}

/// When more than one of `parts` may be changing the value. Where two never end, it closes with the last event.
Period contested(std::span<const Script> parts) {
  std::vector<double> begins;
  std::vector<double> ends;
  double last_event = 0;
  for (const Script& part : parts) {
    if (part.cues.empty()) continue;
    begins.push_back(endless);
    ends.push_back(0);
    for (const Cue& cue : part.cues) {
      begins.back() = std::min(begins.back(), cue.begin);
      ends.back() = std::max(ends.back(), cue.end());
      last_event = std::max(last_event, cue.end() == endless ? cue.begin : cue.end());
    }
  }
  if (begins.size() < 2) return {};
  std::ranges::sort(begins);
  std::ranges::sort(ends, std::greater{});
  return {begins[1], std::min(ends[1], last_event)};
}

}  // namespace

Script simple(double duration, const Easing& ease, Formula formula) {
  return script_of(std::make_shared<SimpleChange>(duration, ease, std::move(formula)));
}

Script in_turn(std::span<const Script> parts) {
  Script whole;
  for (const Script& part : parts) {
    if (whole.duration == endless) break;
    for (const Cue& cue : part.cues) whole.cues.push_back({whole.duration + cue.begin, cue.change});
    whole.duration += part.duration;
  }
  return whole;
}

Script together(std::span<const Script> parts) {
  Script whole;
  for (const Script& part : parts) {
    whole.cues.insert(whole.cues.end(), part.cues.begin(), part.cues.end());
    whole.duration = std::max(whole.duration, part.duration);
  }
  whole.cues = unroll(whole.cues, contested(parts));
  return whole;
}

Script repeated(Script body, double times, Quantity quantity) {
  if (times == 0 || body.cues.empty()) return {repeated_duration(body.duration, times), {}};
  if (times == 1 || body.duration == endless) return body;
  return script_of(make_repeat(std::move(body), times, quantity));
}

Script eased(Script script, const Easing& ease, Quantity quantity) {
  if (ease.is_linear() || script.cues.empty() || script.duration == endless) return script;
  return script_of(std::make_shared<WarpedChange>(compile(std::move(script), quantity), ease));
}

}  // namespace offstage::animation

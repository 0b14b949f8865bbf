#include "animation/keyframes.hpp"

#include <algorithm>
#include <utility>

namespace offstage::animation {

Keyframes::Keyframes(std::vector<Key> keys, bool loops)
    : keys_(std::move(keys)), loops_(loops && keys_.back().time > time_tolerance) {
  areas_.push_back(keys_.front().value * keys_.front().time);
  for (std::size_t i = 1; i < keys_.size(); ++i) areas_.push_back(areas_.back() + area_towards(i, keys_[i].time));
}

Components Keyframes::at(const Instant& when) const {
  const auto [loops_done, time, next] = locate(when.seconds);
  if (next == 0) return keys_.front().value;
  const Key& from = keys_[next - 1];
  if (next == keys_.size()) return from.value;
  const Key& to = keys_[next];
  return mix(from.value, to.value,
             to.ease.at(time - from.time <= time_tolerance ? 0 : (time - from.time) / (to.time - from.time)));
}

Components Keyframes::integral(const Instant& when) const {
  const auto [loops_done, time, next] = locate(when.seconds);
  const Components within = next == 0 ? keys_.front().value * time : areas_[next - 1] + area_towards(next, time);
  return areas_.back() * loops_done + within;
}

Keyframes::Position Keyframes::locate(double seconds) const {
  const double period = keys_.back().time;
  const double loops_done = loops_ ? std::floor(std::max(0.0, seconds + time_tolerance) / period) : 0;
  const double time = seconds - loops_done * period;
  const auto next = std::ranges::upper_bound(keys_, time + time_tolerance, {}, &Key::time);
  return {loops_done, time, static_cast<std::size_t>(next - keys_.begin())};
}

Components Keyframes::area_towards(std::size_t next, double time) const {
  const Key& from = keys_[next - 1];
  const double elapsed = time - from.time;
  if (next == keys_.size() || elapsed <= 0) return from.value * elapsed;
  const Key& to = keys_[next];
  const double length = to.time - from.time;
  return from.value * elapsed + (to.value - from.value) * (to.ease.area(std::min(1.0, elapsed / length)) * length);
}

}  // namespace offstage::animation

#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "base/random.hpp"

namespace offstage::animation {

/// Times that differ by less are the same time, so that 0.1 + 0.2 is the frame at 0.3.
inline constexpr double time_tolerance = 1e-9;

/// A moment of a scene: all that a value may depend on.
struct Instant {
  double seconds = 0;
  std::int64_t frame = 0;  ///< The latest whole frame at or before `seconds`, and never below 0.
  double fps = 60;
  Seed seed;

  Instant at_frame(std::int64_t other) const { return {static_cast<double>(other) / fps, other, fps, seed}; }
  Instant at_time(double other) const {
    return {other, static_cast<std::int64_t>(std::floor(std::max(0.0, other + time_tolerance) * fps)), fps, seed};
  }
};

/// The numbers in a value: at most a colour's four.
struct Components : std::array<double, 4> {
  friend Components operator+(Components a, const Components& b) {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] += b[i];
    return a;
  }
  friend Components operator*(Components a, const Components& b) {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] *= b[i];
    return a;
  }
  friend Components operator*(const Components& a, double k) { return a * Components{{k, k, k, k}}; }
  friend Components operator-(const Components& a, const Components& b) { return a + b * -1; }
};

/// Exact at both ends.
inline Components mix(const Components& a, const Components& b, double share) {
  return share == 1 ? b : a + (b - a) * share;
}

/// A value as a function of time.
class Track {
 public:
  Track() = default;
  Track(const Track&) = delete;
  Track& operator=(const Track&) = delete;
  virtual ~Track() = default;

  virtual Components at(const Instant& when) const = 0;
  /// From time 0: how far a speed has carried.
  virtual Components integral(const Instant& when) const = 0;
};

}  // namespace offstage::animation

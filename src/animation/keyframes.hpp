#pragma once

#include <vector>

#include "animation/easing.hpp"
#include "animation/track.hpp"

namespace offstage::animation {

struct Key {
  double time = 0;
  Components value{};
  Easing ease{};  ///< Of the way to it.
};

/// A value that passes through keys. The ends hold; with `loops`, all from time 0 to the last key repeats.
class Keyframes final : public Track {
 public:
  /// There is at least one key, and no time is negative or less than the one before.
  Keyframes(std::vector<Key> keys, bool loops);

  Components at(const Instant& when) const override;
  Components integral(const Instant& when) const override;

 private:
  struct Position {
    double loops_done;
    double time;       ///< Within the loop.
    std::size_t next;  ///< The first key that is still to come.
  };

  Position locate(double seconds) const;
  /// From the key before `next` to `time`.
  Components area_towards(std::size_t next, double time) const;

  std::vector<Key> keys_;
  std::vector<Components> areas_;  ///< The integral up to each key.
  bool loops_;
};

}  // namespace offstage::animation

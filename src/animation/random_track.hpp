#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "animation/track.hpp"

namespace offstage::animation {

/// A value drawn evenly from between two ends.
class RandomTrack final : public Track {
 public:
  struct Rules {
    Components low{};
    Components high{};
    std::size_t width = 1;     ///< The numbers that are in use.
    std::size_t together = 1;  ///< The numbers that make one component, such as a length's two, and share a draw.
    bool whole = false;        ///< Only whole numbers, with the ends as likely as any.
    std::optional<std::int64_t> every;  ///< Frames from one draw to the next.
    Seed seed;
  };

  explicit RandomTrack(const Rules& rules) : rules_(rules) {}

  Components at(const Instant& when) const override;
  Components integral(const Instant& when) const override;

 private:
  std::int64_t draws_before(const Instant& when) const { return rules_.every ? when.frame / *rules_.every : 0; }
  Components draw(Seed seed) const;

  Rules rules_;
};

}  // namespace offstage::animation

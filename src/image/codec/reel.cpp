#include "image/codec/reel.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::image {

void Reel::add(ReelFrame frame, double seconds) {
  if (timeline_.count() == limits::animation_frames) {
    throw bad_input("the animation is over the limit of {} frames", limits::animation_frames);
  }
  pixels_ += std::max(size_.area(), frame.place.size().area());
  if (pixels_ > limits::animation_pixels) {
    throw bad_input("the animation's frames, of {} x {}, are over the limit of {} pixels in all", size_.width,
                    size_.height, limits::animation_pixels);
  }
  const auto covers = [&](const ReelFrame& one) { return one.place == PixelRect::of(size_); };
  const bool is_on_clear = frames_.empty() || (covers(frames_.back()) && frames_.back().disposal == Disposal::clear);
  const bool hides_the_past = covers(frame) && !frame.blends && frame.disposal != Disposal::restore;
  if (is_on_clear || hides_the_past) fresh_starts_.push_back(timeline_.count());
  timeline_.add(seconds);
  frames_.push_back(std::move(frame));
}

std::int64_t Reel::fresh_start(std::int64_t index) const {
  return *(std::ranges::upper_bound(fresh_starts_, index) - 1);
}

}  // namespace offstage::image

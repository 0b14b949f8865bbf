#include "jobs/plan.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::jobs {

void Plan::add(Input input, FrameRange frames) {
  const std::int64_t total = size_ + frames.count();
  if (total > limits::results) {
    throw bad_input("{} pictures in one run is over the limit of {}; take them in parts with --frames", total,
                    limits::results);
  }
  inputs_.push_back(std::move(input));
  stretches_.push_back({size_, frames});
  size_ = total;
}

Task Plan::operator[](std::int64_t index) const {
  const auto has_begun = [&](const Stretch& stretch) { return stretch.first_task <= index; };
  const auto stretch = std::partition_point(stretches_.begin(), stretches_.end(), has_begun) - 1;
  const Input& input = inputs_[static_cast<std::size_t>(stretch - stretches_.begin())];
  const std::int64_t place = index - stretch->first_task;
  const std::int64_t frame = stretch->frames[place];
  return {&input, frame, pattern_.path_for({.name = input.name(), .frame = frame}),
          slot_of(input, stretch->frames, place)};
}

image::FrameSlot Plan::slot_of(const Input& input, FrameRange frames, std::int64_t index) const {
  const double seconds = static_cast<double>(frames.step) / input.scene.fps;
  const bool one_file = image::is_animated(pattern_.format()) && !pattern_.has_frame();
  return one_file ? image::FrameSlot{index, frames.count(), seconds} : image::FrameSlot{.seconds = seconds};
}

}  // namespace offstage::jobs

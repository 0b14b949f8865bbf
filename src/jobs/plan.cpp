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
  const std::int64_t frame = stretch->frames[index - stretch->first_task];
  return {&input, frame, pattern_.path_for({.name = input.name(), .frame = frame})};
}

}  // namespace offstage::jobs

#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "jobs/frames.hpp"
#include "jobs/loader.hpp"
#include "jobs/output_pattern.hpp"

namespace offstage::jobs {

/// One picture to make. It points into its Plan.
struct Task {
  const Input* input = nullptr;
  std::int64_t frame = 0;
  std::filesystem::path output;
  image::FrameSlot slot;  ///< Its place in that file.
};

/// Every picture of a run, by input and then by rising frame. A task is worked out from its index when it is asked
/// for, so a plan's size does not grow with its frames. Once made, it may be read from any thread.
class Plan {
 public:
  explicit Plan(OutputPattern pattern) : pattern_(std::move(pattern)) {}

  /// Passing the limit of pictures in a run is bad input.
  void add(Input input, FrameRange frames);

  std::int64_t size() const { return size_; }
  Task operator[](std::int64_t index) const;

  /// The place in its file of the picture at `index` in `frames`.
  image::FrameSlot slot_of(const Input& input, FrameRange frames, std::int64_t index) const;

  std::span<const Input> inputs() const { return inputs_; }

 private:
  struct Stretch {
    std::int64_t first_task = 0;
    FrameRange frames;
  };

  OutputPattern pattern_;
  std::vector<Input> inputs_;
  std::vector<Stretch> stretches_;  ///< One for each input.
  std::int64_t size_ = 0;
};

}  // namespace offstage::jobs

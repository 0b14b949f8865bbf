#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "image/animation.hpp"
#include "jobs/inputs/batch.hpp"
#include "jobs/plan/frames.hpp"
#include "jobs/plan/output_pattern.hpp"

namespace offstage::jobs {

/// One of an animated picture's frames, in an animated file.
struct TimedFrame {
  std::int64_t frame = 0;
  double start = 0;
  double seconds = 0;
};

/// What a plan needs to know of a subject at one size, so that its scene need not be kept.
struct Summary {
  FrameRange frames;
  double fps = 1;
  std::vector<std::string> variables;    ///< Those of the output pattern.
  PixelSize size;                        ///< The result's. Empty for a picture that was not opened.
  std::size_t box = 0;                   ///< Which of the request's thumbnails it is.
  std::vector<TimedFrame> timed_frames;  ///< For frames with times of their own that go into one file.
  int plays = 0;
  bool is_animation = false;  ///< Whether the frames are a picture's.

  /// Chooses among the frames of an animated picture, for files of that pattern.
  void take_frames(const image::Timeline& timeline, const FrameChoice& choice, const OutputPattern& pattern);
};

/// One picture to make.
struct Task {
  std::int64_t subject = 0;
  std::int64_t frame = 0;
  std::filesystem::path output;
  image::FrameSlot slot;             ///< Its place in that file.
  const Summary* summary = nullptr;  ///< In the plan.
};

/// The place in its file of a summary's picture at `index`. A GIF has fewer pictures than frames if those come faster
/// than players show them.
image::FrameSlot slot_of(const OutputPattern& pattern, const Summary& summary, std::int64_t index);

/// The path of one frame of a subject.
std::filesystem::path output_of(const OutputPattern& pattern, const Subject& subject, const Summary& summary,
                                std::int64_t frame);

/// The files of a run, by subject, size and rising frame. Once made, it may be read from any thread.
class Plan {
 public:
  /// Both outlive it.
  Plan(const Batch& batch, const OutputPattern& pattern) : batch_(&batch), pattern_(&pattern) {}

  /// Subjects must not fall. Passing the limit of pictures in a run is bad input.
  void add(std::int64_t subject, Summary summary);

  std::int64_t file_count() const { return files_; }
  /// The picture at `place` in a file. A file that is not animated has only one. A bad name is bad input.
  Task task(std::int64_t file, std::int64_t place = 0) const;
  std::int64_t subject_of(std::int64_t file) const { return range_of(file).subject; }
  std::int64_t pictures_in(std::int64_t file) const;

  const Batch& batch() const { return *batch_; }
  const OutputPattern& pattern() const { return *pattern_; }

 private:
  struct FileRange {
    std::int64_t first_file = 0;
    std::int64_t subject = 0;
    Summary summary;
  };

  const FileRange& range_of(std::int64_t file) const;

  const Batch* batch_;
  const OutputPattern* pattern_;
  std::vector<FileRange> ranges_;
  std::int64_t files_ = 0;
  std::int64_t pictures_ = 0;
};

/// The pictures of some of a plan's files, numbered from 0.
class Schedule {
 public:
  /// The plan outlives it.
  Schedule(const Plan& plan, std::vector<std::int64_t> files);

  std::int64_t size() const { return starts_.back(); }
  Task operator[](std::int64_t index) const;
  std::int64_t file_of(std::int64_t index) const { return files_[position_of(index)]; }

 private:
  std::size_t position_of(std::int64_t index) const;

  const Plan* plan_;
  std::vector<std::int64_t> files_;
  std::vector<std::int64_t> starts_{0};  ///< Each file's first picture, and then their number.
};

}  // namespace offstage::jobs

#include "jobs/plan/plan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::jobs {
namespace {

double seconds_apart(const Summary& summary) { return static_cast<double>(summary.frames.step) / summary.fps; }

bool holds_all_frames(const OutputPattern& pattern) {
  // On standard output, WebPs follow one another as other stills do.
  if (pattern.is_stream() && !pattern.is_one_file()) return false;
  return image::can_be_animated(pattern.format()) && !pattern.has_frame();
}

/// How many of the summary's frames pass while one picture is shown.
double frames_per_picture(const OutputPattern& pattern, const Summary& summary) {
  if (!holds_all_frames(pattern)) return 1;
  return std::max(image::shortest_frame_time(pattern.format()) / seconds_apart(summary), 1.0);
}

std::int64_t picture_count(const OutputPattern& pattern, const Summary& summary) {
  if (!summary.timed_frames.empty()) return std::ssize(summary.timed_frames);
  const double pictures = static_cast<double>(summary.frames.count()) / frames_per_picture(pattern, summary);
  return std::max<std::int64_t>(std::llround(pictures), 1);
}

/// A frame that lies past the end is the one that a loop would show. A file that moves stops at the end.
FrameRange frames_among(const image::Timeline& timeline, const FrameChoice& choice, bool moves) {
  if (const auto* time = std::get_if<NearestFrame>(&choice)) return FrameRange::only(timeline.frame_at(time->seconds));
  if (const auto* range = std::get_if<FrameRange>(&choice)) {
    if (!moves) return *range;
    return {range->first, std::max(range->first + 1, std::min(range->end, timeline.count())), range->step};
  }
  return moves || std::holds_alternative<AllFrames>(choice) ? FrameRange{0, timeline.count()} : FrameRange{};
}

}  // namespace

void Summary::take_frames(const image::Timeline& timeline, const FrameChoice& choice, const OutputPattern& pattern) {
  is_animation = true;
  frames = frames_among(timeline, choice, holds_all_frames(pattern));
  if (frames.count() == 1 || !holds_all_frames(pattern)) return;
  plays = timeline.plays;
  // A frame that comes sooner than a GIF can show it is left out, so that the whole keeps its speed.
  const double shortest = image::shortest_frame_time(pattern.format());
  double next_turn = 0;
  for (std::int64_t index = 0; index < frames.count(); ++index) {
    const double start = timeline.start_of(frames[index]) - timeline.start_of(frames.first);
    const double end =
        timeline.start_of(std::min(frames[index] + frames.step, frames.end)) - timeline.start_of(frames.first);
    if (end - next_turn > 0.499 * shortest || timed_frames.empty())
      timed_frames.push_back({frames[index], std::max(start, next_turn)});
    TimedFrame& shown = timed_frames.back();
    shown.seconds = std::max(end - shown.start, shortest);
    next_turn = shown.start + shown.seconds;
  }
}

image::FrameSlot slot_of(const OutputPattern& pattern, const Summary& summary, std::int64_t index) {
  if (!summary.timed_frames.empty()) {
    const TimedFrame& timed = summary.timed_frames[static_cast<std::size_t>(index)];
    return {index, std::ssize(summary.timed_frames), timed.seconds, timed.start, summary.plays};
  }
  if (!holds_all_frames(pattern)) return {.seconds = seconds_apart(summary)};
  const bool is_thinned = frames_per_picture(pattern, summary) > 1;
  return {index, picture_count(pattern, summary),
          is_thinned ? image::shortest_frame_time(pattern.format()) : seconds_apart(summary)};
}

std::filesystem::path output_of(const OutputPattern& pattern, const Subject& subject, const Summary& summary,
                                std::int64_t frame) {
  const std::string name = subject.input->name();
  const std::string ending = subject.input->path.extension().string();
  return pattern.path_for({.name = name,
                           .frame = frame,
                           .folder = subject.input->folder,
                           .row = subject.row + 1,
                           .variables = summary.variables,
                           .sprite = subject.frame != nullptr ? sprite_name(subject.sprite()) : name,
                           .ending = std::string_view(ending).substr(ending.empty() ? 0 : 1)});
}

void Plan::add(std::int64_t subject, Summary summary) {
  const std::int64_t pictures = picture_count(*pattern_, summary);
  if (pictures_ + pictures > limits::results) {
    throw bad_input("{} pictures in one run is over the limit of {}; take them in parts with --frames",
                    pictures_ + pictures, limits::results);
  }
  const std::int64_t files = pictures / slot_of(*pattern_, summary, 0).count;
  ranges_.push_back({files_, subject, std::move(summary)});
  files_ += files;
  pictures_ += pictures;
}

const Plan::FileRange& Plan::range_of(std::int64_t file) const {
  return *(std::ranges::upper_bound(ranges_, file, {}, &FileRange::first_file) - 1);
}

std::int64_t Plan::pictures_in(std::int64_t file) const { return slot_of(*pattern_, range_of(file).summary, 0).count; }

Task Plan::task(std::int64_t file, std::int64_t place) const {
  const auto& [first_file, subject, summary] = range_of(file);
  const std::int64_t index = file - first_file + place;
  const std::int64_t nearest = std::llround(static_cast<double>(index) * frames_per_picture(*pattern_, summary));
  const std::int64_t frame = summary.timed_frames.empty()
                                 ? summary.frames[std::min(nearest, summary.frames.count() - 1)]
                                 : summary.timed_frames[static_cast<std::size_t>(index)].frame;
  return {subject, frame, output_of(*pattern_, (*batch_)[subject], summary, frame), slot_of(*pattern_, summary, index),
          &summary};
}

Schedule::Schedule(const Plan& plan, std::vector<std::int64_t> files) : plan_(&plan), files_(std::move(files)) {
  for (const std::int64_t file : files_) starts_.push_back(size() + plan.pictures_in(file));
}

std::size_t Schedule::position_of(std::int64_t index) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, index) - starts_.begin() - 1);
}

Task Schedule::operator[](std::int64_t index) const {
  const std::size_t position = position_of(index);
  return plan_->task(files_[position], index - starts_[position]);
}

}  // namespace offstage::jobs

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
  return image::is_animated(pattern.format()) && !pattern.has_frame();
}

/// How many of the outline's frames pass while one picture is shown.
double frames_per_picture(const OutputPattern& pattern, const Summary& summary) {
  if (pattern.format() != image::Format::gif || !holds_all_frames(pattern)) return 1;
  return std::max(image::shortest_gif_delay / 100.0 / seconds_apart(summary), 1.0);
}

std::int64_t picture_count(const OutputPattern& pattern, const Summary& summary) {
  const double pictures = static_cast<double>(summary.frames.count()) / frames_per_picture(pattern, summary);
  return std::max<std::int64_t>(std::llround(pictures), 1);
}

}  // namespace

image::FrameSlot slot_of(const OutputPattern& pattern, const Summary& summary, std::int64_t index) {
  if (!holds_all_frames(pattern)) return {.seconds = seconds_apart(summary)};
  const bool is_thinned = frames_per_picture(pattern, summary) > 1;
  return {index, picture_count(pattern, summary),
          is_thinned ? image::shortest_gif_delay / 100.0 : seconds_apart(summary)};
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
  stretches_.push_back({files_, subject, std::move(summary)});
  files_ += files;
  pictures_ += pictures;
}

const Plan::Stretch& Plan::stretch_of(std::int64_t file) const {
  return *(std::ranges::upper_bound(stretches_, file, {}, &Stretch::first_file) - 1);
}

std::int64_t Plan::pictures_in(std::int64_t file) const {
  return slot_of(*pattern_, stretch_of(file).summary, 0).count;
}

Task Plan::task(std::int64_t file, std::int64_t place) const {
  const auto& [first_file, subject, summary] = stretch_of(file);
  const std::int64_t index = file - first_file + place;
  const std::int64_t nearest = std::llround(static_cast<double>(index) * frames_per_picture(*pattern_, summary));
  const std::int64_t frame = summary.frames[std::min(nearest, summary.frames.count() - 1)];
  return {subject, frame, output_of(*pattern_, (*batch_)[subject], summary, frame), slot_of(*pattern_, summary, index)};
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

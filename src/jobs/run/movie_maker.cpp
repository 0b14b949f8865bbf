#include "jobs/run/movie_maker.hpp"

#include <cmath>
#include <utility>

#include "base/io/standard_streams.hpp"
#include "image/alpha.hpp"
#include "jobs/run/frame_worker.hpp"

namespace offstage::jobs {

MovieMaker::MovieMaker(const Schedule& schedule, const image::EncodeOptions& options, int workers, Stream stream,
                       Written written)
    : schedule_(&schedule),
      options_(options),
      stream_(std::move(stream)),
      written_(std::move(written)),
      sink_(2 * workers + 2, [this](std::int64_t index, ByteView piece) { write(index, piece); }) {}

void MovieMaker::add(std::int64_t index, bool is_opaque, FrameWorker& worker, const Draw& draw) {
  if (!sink_.wait_for_room(index)) return;
  // After a failure in drawing, earlier tasks go on: they may finish a file, or fail first.
  std::int64_t lost_from = index;
  try {
    const image::Bitmap& drawn = draw();
    const auto encoding = [&](const auto& work) { return Stats::timed(worker.stats(), Stats::Stage::encode, work); };
    const auto frame =
        std::make_shared<const image::MovieFrame>(encoding([&] { return image::movie_frame(drawn, options_); }));
    lost_from = 0;
    if (const image::FrameSlot slot = (*schedule_)[index].slot; slot.is_first()) {
      const bool is_still = slot.count == 1;
      const image::MovieShape shape{drawn.size(), is_still ? image::is_opaque(frame->bitmap.pixels()) : is_opaque,
                                    is_still, slot.seconds, slot.plays};
      const std::lock_guard lock(mutex_);
      shapes_[index] = shape;
    }
    for (const auto& [ready, near] : gather(index, frame)) {
      const image::FrameInMovie movie{near.before.get(), near.frame.get(), near.after.get(), near.slot, is_opaque};
      const ByteView piece = encoding([&] { return worker.encoder().encode_frame(movie, options_); });
      const Stats::Timer writing(worker.stats(), Stats::Stage::write);
      sink_.put(ready, piece);
    }
  } catch (...) {
    sink_.give_up_from(lost_from);
    throw;
  }
}

MovieMaker::Gatherings MovieMaker::gather(std::int64_t index, const SharedFrame& frame) {
  const image::FrameSlot slot = (*schedule_)[index].slot;
  const std::lock_guard lock(mutex_);
  gatherings_[index].frame = frame;
  gatherings_[index].slot = slot;
  if (!slot.is_first()) gatherings_[index - 1].after = frame;
  if (!slot.is_last()) gatherings_[index + 1].before = frame;

  Gatherings whole;
  for (const std::int64_t near : {index - 1, index, index + 1}) {
    const auto found = gatherings_.find(near);
    if (found != gatherings_.end() && found->second.is_whole()) whole.insert(gatherings_.extract(found));
  }
  return whole;
}

void MovieMaker::begin_file(std::int64_t index, const Task& task) {
  image::MovieShape shape;
  {
    const std::lock_guard lock(mutex_);
    shape = shapes_.extract(index).mapped();
  }
  // A video has one rate, so frames of several lengths are fitted to a GIF's fastest.
  for (std::int64_t later = 1; image::is_video(options_.format) && later < task.slot.count; ++later) {
    if (std::abs((*schedule_)[index + later].slot.seconds - task.slot.seconds) < 1e-9) continue;
    shape.tick = image::shortest_frame_time(image::Format::gif);
    break;
  }
  if (is_standard_stream(task.output)) {
    assembly_ = image::MovieAssembly::begin(options_, shape, {}, stream_);
    return;
  }
  AtomicFile& file = file_.emplace(task.output);
  assembly_ = image::MovieAssembly::begin(options_, shape, task.output.parent_path() / ".",
                                          [&file](ByteView bytes) { file.append(bytes); });
}

void MovieMaker::write(std::int64_t index, ByteView piece) {
  const Task task = (*schedule_)[index];
  if (task.slot.is_first()) begin_file(index, task);
  assembly_->add(piece, task.slot.seconds);
  if (task.slot.is_last()) {
    assembly_->finish();
    assembly_.reset();
    if (file_) file_->commit();
    file_.reset();
  }
  written_(index);
}

}  // namespace offstage::jobs

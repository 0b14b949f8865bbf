#include "jobs/run/movie_maker.hpp"

#include <utility>

#include "base/standard_streams.hpp"
#include "jobs/run/frame_worker.hpp"

namespace offstage::jobs {

MovieMaker::MovieMaker(const Schedule& schedule, const image::EncodeOptions& options, int workers, Written written)
    : schedule_(&schedule),
      options_(options),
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

void MovieMaker::write(std::int64_t index, ByteView piece) {
  const Task task = (*schedule_)[index];
  if (is_standard_stream(task.output)) {
    write_standard_output(piece);
  } else {
    AtomicFile& file = file_ ? *file_ : file_.emplace(task.output);
    file.append(piece);
    if (task.slot.is_last()) {
      file.commit();
      file_.reset();
    }
  }
  written_(index);
}

}  // namespace offstage::jobs

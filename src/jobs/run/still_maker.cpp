#include "jobs/run/still_maker.hpp"

#include "base/io/files.hpp"
#include "image/codec/formats.hpp"
#include "jobs/plan/fitting.hpp"

namespace offstage::jobs {

std::shared_ptr<const image::Pixels> StillMaker::make(const Task& task, Source& source) {
  if (!source.thumbnailer && !source.picture) open(task, source);
  const std::size_t box = task.summary->box;
  if (source.thumbnailer)
    return std::make_shared<const image::Pixels>(source.thumbnailer->make(request_.thumbnails[box]));
  const image::Animation* const animation = source.picture->animation();
  const image::SharedPicture shown =
      animation != nullptr ? animation->frame(task.frame % animation->timeline().count()) : source.picture;
  return shown->level(level_of(*source.picture, request_, box), nullptr);
}

void StillMaker::open(const Task& task, Source& source) {
  const Subject subject = batch_[task.subject];
  if (subject.frame == nullptr && !request_.thumbnails.empty() && !task.summary->is_animation) {
    const Bytes read = subject.input->picture_file ? Bytes() : read_file(subject.input->path);
    const ByteView file = subject.input->picture_file ? *subject.input->picture_file : read;
    const image::DecodeOptions options = batch_.decoding();
    if (image::is_bitmap_file(file)) {
      source.thumbnailer.emplace(file, request_.thumbnails, options);
      if (request_.is_incremental) source.digest = options.digest_with(Digest::of(file));
      return;
    }
  }
  source.picture = shared_picture(task.subject);
  source.digest = source.picture->digest;
}

image::SharedPicture StillMaker::shared_picture(std::int64_t subject) {
  std::unique_lock lock(mutex_);
  if (const auto known = playing_.find(subject); known != playing_.end()) return known->second;
  lock.unlock();
  image::SharedPicture picture = batch_.still(batch_[subject]);
  if (picture->animation() == nullptr) return picture;
  lock.lock();
  if (std::ssize(playing_) > workers_) playing_.erase(playing_.begin());
  return playing_.try_emplace(subject, picture).first->second;
}

}  // namespace offstage::jobs

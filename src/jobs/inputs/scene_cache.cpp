#include "jobs/inputs/scene_cache.hpp"

#include <utility>

namespace offstage::jobs {

SceneCache::SceneCache(const Batch& batch, SharedScenes loaded, int max) : batch_(batch), max_(max) {
  for (auto& [subject, scene] : loaded) (entries_[subject] = std::make_shared<Entry>())->scene = std::move(scene);
}

std::shared_ptr<const scene::Scene> SceneCache::scene_of(std::int64_t subject) {
  std::shared_ptr<Entry> entry;
  std::shared_ptr<Entry> oldest;  // Freed once the lock is.
  {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Entry>& place = entries_[subject];
    if (!place) place = std::make_shared<Entry>();
    entry = place;
    if (std::ssize(entries_) > max_) oldest = std::move(entries_.extract(entries_.begin()).mapped());
  }
  const std::lock_guard lock(entry->loading);
  if (!entry->scene) entry->scene = std::make_shared<const scene::Scene>(batch_.load(batch_[subject]));
  return entry->scene;
}

}  // namespace offstage::jobs

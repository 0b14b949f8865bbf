#include "jobs/inputs/scene_shelf.hpp"

#include <utility>

namespace offstage::jobs {

SceneShelf::SceneShelf(const Batch& batch, SharedScenes loaded, int max) : batch_(batch), max_(max) {
  for (auto& [subject, scene] : loaded) (shelf_[subject] = std::make_shared<Shelved>())->scene = std::move(scene);
}

std::shared_ptr<const scene::Scene> SceneShelf::scene_of(std::int64_t subject) {
  std::shared_ptr<Shelved> shelved;
  std::shared_ptr<Shelved> oldest;  // Freed once the lock is.
  {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Shelved>& place = shelf_[subject];
    if (!place) place = std::make_shared<Shelved>();
    shelved = place;
    if (std::ssize(shelf_) > max_) oldest = std::move(shelf_.extract(shelf_.begin()).mapped());
  }
  const std::lock_guard lock(shelved->loading);
  if (!shelved->scene) shelved->scene = std::make_shared<const scene::Scene>(batch_.load(batch_[subject]));
  return shelved->scene;
}

}  // namespace offstage::jobs

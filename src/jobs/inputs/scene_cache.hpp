#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "jobs/inputs/batch.hpp"

namespace offstage::jobs {

using SharedScenes = std::map<std::int64_t, std::shared_ptr<const scene::Scene>>;

/// The scenes of the latest subjects of a batch, each loaded by the first thread that needs it.
class SceneCache {
 public:
  /// The batch outlives it.
  SceneCache(const Batch& batch, SharedScenes loaded, int max);

  std::shared_ptr<const scene::Scene> scene_of(std::int64_t subject);

 private:
  struct Entry {
    std::mutex loading;
    std::shared_ptr<const scene::Scene> scene;
  };

  const Batch& batch_;
  int max_;
  std::mutex mutex_;  ///< Guards what follows.
  std::map<std::int64_t, std::shared_ptr<Entry>> entries_;
};

}  // namespace offstage::jobs

#pragma once

#include <thread>
#include <vector>

#include "assets/library.hpp"

namespace offstage::jobs {

/// While it lives, spare cores decode the first small pictures that are loaded, so that the rest of a lone scene and
/// its fonts load meanwhile. Only one thread may load.
class EarlyDecoder {
 public:
  EarlyDecoder(assets::Library& library, int spare_cores);
  EarlyDecoder(const EarlyDecoder&) = delete;
  EarlyDecoder& operator=(const EarlyDecoder&) = delete;
  ~EarlyDecoder() { library_.observe_pictures({}); }

 private:
  assets::Library& library_;
  std::vector<std::jthread> threads_;
};

}  // namespace offstage::jobs

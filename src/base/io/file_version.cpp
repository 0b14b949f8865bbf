#include "base/io/file_version.hpp"

#include <chrono>

namespace offstage {

Digest version_of(const struct stat& status) {
  Hasher version;
  version.add(status.st_dev).add(status.st_ino).add(status.st_size);
  for (const timespec& time : {status.st_mtim, status.st_ctim}) version.add(time.tv_sec).add(time.tv_nsec);
  return version.digest();
}

bool may_change_unseen(const struct stat& status) {
  using namespace std::chrono_literals;
  // Linux stamps files from a clock that ticks every 10 ms at worst. FAT keeps only every other second.
  const std::chrono::milliseconds tick = status.st_ctim.tv_nsec == 0 ? 2'020ms : 20ms;
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  return std::chrono::abs(std::chrono::system_clock::now().time_since_epoch() - changed) < tick;
}

}  // namespace offstage

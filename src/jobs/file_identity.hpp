#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <utility>

namespace offstage::jobs {

/// The same for every path and link that leads to one file.
using FileIdentity = std::pair<dev_t, ino_t>;

inline std::optional<FileIdentity> identity_of(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

}  // namespace offstage::jobs

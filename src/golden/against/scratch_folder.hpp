#pragma once

#include <filesystem>

#include "base/io/files.hpp"

namespace offstage::golden {

/// A private folder among the temporary files, which goes with all that it holds. Links in it are not followed.
/// Making one deletes those of runs that were killed.
class ScratchFolder {
 public:
  /// It does not lie in `project`.
  explicit ScratchFolder(const std::filesystem::path& project);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  /// Settled.
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Descriptor lock_;
};

}  // namespace offstage::golden

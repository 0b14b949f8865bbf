#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "base/digest.hpp"
#include "jobs/inputs/folder_search.hpp"

namespace offstage::jobs {

/// The paths that a run depended on, as they were when it first looked. It asks the file system and waits for no
/// notice, because network folders and those shared with a container give none.
class WatchedFiles {
 public:
  explicit WatchedFiles(FolderSearch search) : search_(std::move(search)) {}

  /// Call it before reading, from any thread. The path may lead nowhere. A folder stands for the names of the files
  /// below it that could be scenes, and a glob for the files that it matches.
  void note(const std::filesystem::path& path);
  /// The same for a source of values, where a folder stands for the Markdown files below it.
  void note_data(const std::filesystem::path& path);
  void forget_all();

  /// Whether any path is not as it was when it was noted, or when this was last called.
  bool look_for_changes();

 private:
  FolderSearch search_;
  std::mutex mutex_;
  std::map<std::filesystem::path, Digest> states_;
  std::map<std::filesystem::path, Digest> data_states_;
};

}  // namespace offstage::jobs

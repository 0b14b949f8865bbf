#include "jobs/inputs/watched_files.hpp"

#include <sys/stat.h>

#include <utility>

#include "base/file_version.hpp"
#include "jobs/inputs/input_kind.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

Digest state_of(const fs::path& path, const FolderSearch& search) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  if (!S_ISDIR(status.st_mode)) return version_of(status);
  // No output has a document's name, so a run never sets itself off.
  Hasher names;
  for (const fs::path& file : search_folder(path, search).files) {
    if (is_document_name(file)) names.add(file.native());
  }
  return names.digest();
}

}  // namespace

void WatchedFiles::note(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  if (!states_.contains(path)) states_.emplace(path, state_of(path, search_));
}

void WatchedFiles::forget_all() {
  const std::lock_guard lock(mutex_);
  states_.clear();
}

bool WatchedFiles::look_for_changes() {
  const std::lock_guard lock(mutex_);
  bool has_changed = false;
  for (auto& [path, state] : states_) {
    const Digest now = state_of(path, search_);
    if (std::exchange(state, now) != now) has_changed = true;
  }
  return has_changed;
}

}  // namespace offstage::jobs

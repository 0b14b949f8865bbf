#include "jobs/watched_files.hpp"

#include <sys/stat.h>

#include <set>
#include <string>
#include <utility>

#include "base/file_version.hpp"
#include "base/spelling.hpp"
#include "jobs/file_identity.hpp"
#include "jobs/input.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

/// No output has these endings, so a run never sets itself off.
void list_documents(const fs::path& folder, std::set<FileIdentity>& entered, std::set<std::string>& documents) {
  const std::optional<FileIdentity> identity = identity_of(folder);
  if (!identity || !entered.insert(*identity).second) return;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const fs::path name = entry->path().filename();
    const std::string ending = lower_case(name.extension().native());
    if (name.native().starts_with('.')) continue;
    if (entry->is_directory(error)) {
      if (name != golden_folder) list_documents(entry->path(), entered, documents);
    } else if (ending == ".json" || ending == ".plist") {
      documents.insert(entry->path().native());
    }
  }
}

Digest state_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  if (!S_ISDIR(status.st_mode)) return version_of(status);
  std::set<FileIdentity> entered;
  std::set<std::string> documents;
  list_documents(path, entered, documents);
  Hasher names;
  for (const std::string& document : documents) names.add(document);
  return names.digest();
}

}  // namespace

void WatchedFiles::note(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  if (!states_.contains(path)) states_.emplace(path, state_of(path));
}

void WatchedFiles::forget_all() {
  const std::lock_guard lock(mutex_);
  states_.clear();
}

bool WatchedFiles::look_for_changes() {
  const std::lock_guard lock(mutex_);
  bool has_changed = false;
  for (auto& [path, state] : states_) {
    const Digest now = state_of(path);
    if (std::exchange(state, now) != now) has_changed = true;
  }
  return has_changed;
}

}  // namespace offstage::jobs

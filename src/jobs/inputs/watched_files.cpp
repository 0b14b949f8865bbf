#include "jobs/inputs/watched_files.hpp"

#include <sys/stat.h>

#include <utility>

#include "assets/fonts/fonts.hpp"
#include "assets/fonts/glob.hpp"
#include "base/io/file_version.hpp"
#include "jobs/inputs/input_kind.hpp"
#include "jobs/inputs/table_source.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

Digest state_of_matches(const fs::path& pattern, const ReadRoot& root) {
  Hasher state;
  try {
    for (const fs::path& file : assets::match_glob(pattern, root).files) {
      // An output that the glob matches must not set the run off.
      struct stat status{};
      const bool is_font = assets::is_font_file(file.filename().native());
      if (is_font && stat(file.c_str(), &status) == 0) state.add(file.native()).add(version_of(status));
    }
  } catch (const Error& error) {
    state.add(error.what());
  }
  return state.digest();
}

Digest state_of(const fs::path& path, const FolderSearch& search) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0)
    return assets::is_glob(path.native()) ? state_of_matches(path, search.root) : Digest{};
  if (!S_ISDIR(status.st_mode)) return version_of(status);
  // No output has a document's name, so a run never sets itself off.
  Hasher names;
  for (const fs::path& file : search_folder(path, search).files) {
    if (is_document_name(file) || is_text_input(path / file)) names.add(file.native());
  }
  return names.digest();
}

Digest state_of_data(const fs::path& path, const FolderSearch& search) {
  std::error_code absent;
  if (!fs::is_directory(path, absent)) return state_of(path, search);
  Hasher state;
  const FolderContents posts = search_posts(path, search.root, search.skipped);
  for (const fs::path& post : posts.files) state.add(post.native()).add(state_of(path / post, search));
  return state.add(posts.failures.size()).digest();
}

}  // namespace

void WatchedFiles::note(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  if (!states_.contains(path)) states_.emplace(path, state_of(path, search_));
}

void WatchedFiles::note_data(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  data_states_.emplace(path, state_of_data(path, search_));
}

void WatchedFiles::forget_all() {
  const std::lock_guard lock(mutex_);
  states_.clear();
  data_states_.clear();
}

bool WatchedFiles::look_for_changes() {
  const std::lock_guard lock(mutex_);
  bool has_changed = false;
  for (auto& [path, state] : states_) {
    const Digest now = state_of(path, search_);
    if (std::exchange(state, now) != now) has_changed = true;
  }
  for (auto& [path, state] : data_states_) {
    const Digest now = state_of_data(path, search_);
    if (std::exchange(state, now) != now) has_changed = true;
  }
  return has_changed;
}

}  // namespace offstage::jobs

#include "jobs/inputs/folder_search.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/io/paths.hpp"
#include "jobs/file_identity.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

std::vector<fs::directory_entry> sorted_entries(const fs::path& folder, std::error_code& error) {
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    entries.push_back(*entry);
  std::ranges::sort(entries, {}, [](const auto& entry) -> const std::string& { return entry.path().native(); });
  return entries;
}

bool is_hidden(const fs::path& path) { return path.filename().native().starts_with('.'); }

/// Whether a name has no ending such as files have: `cards` and `v1.2`, but not `notes.txt`.
bool may_be_folder_name(const fs::path& name) {
  const std::string ending = ending_of(name);
  return ending.size() < 2 || ending[1] < 'a' || ending[1] > 'z';
}

class FolderWalk {
 public:
  FolderWalk(const fs::path& top, const FolderSearch& search) : top_(top), search_(search) {
    // A link to a folder above this one is a loop too.
    for (fs::path above = settled(top); above.has_relative_path();) {
      above = above.parent_path();
      open_.insert(identity_of(above));
    }
  }

  FolderContents walk() && {
    enter(top_, {}, 0);
    return std::move(contents_);
  }

 private:
  void enter(const fs::path& folder, const fs::path& below, int links_followed) {
    const std::optional<FileIdentity> identity = identity_of(folder);
    const bool is_new = searched_.insert(identity).second;
    // Folders that each link twice to the next would otherwise take exponential time.
    if ((!is_new && links_followed > 1) || !open_.insert(identity).second) {
      return contents_.passed_over.push_back(folder);
    }
    std::error_code error;
    for (const fs::directory_entry& entry : sorted_entries(folder, error)) {
      visit(entry, below / entry.path().filename(), links_followed);
    }
    if (error) {
      contents_.failures.push_back(
          {folder, bad_input("cannot read the folder: {}", error.message()).at({.file = folder.string()})});
    }
    open_.erase(identity);
  }

  void visit(const fs::directory_entry& entry, const fs::path& below, int links_followed) {
    if (is_hidden(below) || search_.skipped.skips_file(below)) return contents_.passed_over.push_back(entry);
    std::error_code broken;
    const bool is_link = entry.is_symlink(broken);
    if (is_link && !search_.root.holds(entry)) {
      if (!is_needed(entry, below)) return contents_.passed_over.push_back(entry);
      return contents_.failures.push_back({entry, search_.root.refusal(entry)});
    }
    if (!entry.is_directory(broken)) {
      return entry.is_other(broken) ? contents_.passed_over.push_back(entry) : contents_.files.push_back(below);
    }
    if (search_.skipped.skips_folder(below) || !search_.enters(entry)) return contents_.passed_over.push_back(entry);
    enter(entry, below, links_followed + (is_link ? 1 : 0));
  }

  /// For a link out of the root. Under a root that the user chose, only its name may be looked at.
  bool is_needed(const fs::directory_entry& link, const fs::path& below) const {
    if (search_.wants(below.filename())) return true;
    std::error_code broken;
    const bool may_be_folder = search_.root.is_chosen() ? may_be_folder_name(below) : link.is_directory(broken);
    return may_be_folder && !search_.skipped.skips_folder(below) && search_.enters(link);
  }

  const fs::path& top_;
  const FolderSearch& search_;
  std::set<std::optional<FileIdentity>> open_;  ///< The folder being searched and those above it.
  std::set<std::optional<FileIdentity>> searched_;
  FolderContents contents_;
};

void add_files_of(const fs::path& path, std::vector<fs::path>& files) {
  std::error_code error;
  if (is_hidden(path) || !fs::is_directory(fs::symlink_status(path, error))) return files.push_back(path);
  for (const fs::directory_entry& entry : sorted_entries(path, error)) add_files_of(entry, files);
}

}  // namespace

FolderContents search_folder(const fs::path& folder, const FolderSearch& search) {
  return FolderWalk(folder, search).walk();
}

std::vector<fs::path> unused_files(const std::vector<fs::path>& passed_over, const std::vector<fs::path>& used) {
  if (passed_over.empty()) return {};
  std::set<std::optional<FileIdentity>> identities;
  for (const fs::path& file : used) identities.insert(identity_of(file));
  identities.erase(std::nullopt);
  std::vector<fs::path> files;
  for (const fs::path& path : passed_over) add_files_of(path, files);
  std::erase_if(files, [&](const fs::path& file) { return identities.contains(identity_of(file)); });
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

}  // namespace offstage::jobs

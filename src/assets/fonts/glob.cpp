#include "assets/fonts/glob.hpp"

#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <string>
#include <system_error>
#include <utility>

#include "base/io/file_version.hpp"
#include "base/io/missing_file.hpp"
#include "base/limits.hpp"

namespace offstage::assets {
namespace {

namespace fs = std::filesystem;

class GlobWalk {
 public:
  GlobWalk(const fs::path& pattern, const ReadRoot& root) : parts_(pattern.begin(), pattern.end()), root_(root) {
    follow({}, 0);
    std::ranges::sort(matches_.files, {}, &fs::path::native);
  }

  GlobMatches take() && { return std::move(matches_); }

 private:
  void follow(fs::path path, std::size_t part) {
    std::error_code absent;
    for (; part < parts_.size(); ++part) {
      if (is_glob(parts_[part].native()) && !fs::exists(path / parts_[part], absent)) return list(path, part);
      path /= parts_[part];
    }
    pass(path);
    if (fs::is_regular_file(path, absent)) add(path);
  }

  void list(const fs::path& folder, std::size_t part) {
    const fs::path listed = folder.empty() ? "." : folder;
    pass(listed);
    struct stat status{};
    if (stat(listed.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return;
    // Links, `..` and `**` can lead to one folder in countless ways.
    if (!seen_.insert(Hasher().add(status.st_dev).add(status.st_ino).add(part).digest()).second) return;
    const bool is_deep = parts_[part] == "**";
    const bool is_last = part + 1 == parts_.size();
    if (is_deep && !is_last) follow(folder, part + 1);
    for (const fs::directory_entry& entry : entries_matching(listed, parts_[part])) {
      const fs::path path = folder / entry.path().filename();
      std::error_code absent;
      const bool is_link = entry.is_symlink(absent);
      if (is_deep && !is_link && entry.is_directory(absent)) {
        list(path, part);
      } else if (is_last) {
        if (is_link) pass(path);
        if (entry.is_regular_file(absent)) add(path);
      } else if (!is_deep && (is_link || entry.is_directory(absent))) {
        follow(path, part + 1);
      }
    }
  }

  static std::vector<fs::directory_entry> entries_matching(const fs::path& folder, const fs::path& part) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      if (fnmatch(part.c_str(), entry->path().filename().c_str(), FNM_PERIOD) == 0) entries.push_back(*entry);
    }
    if (error) throw cannot_read(folder, error.value());
    std::ranges::sort(entries, {}, [](const auto& entry) -> const std::string& { return entry.path().native(); });
    return entries;
  }

  void pass(const fs::path& gate) {
    root_.require(gate);
    matches_.gates.push_back(gate);
  }

  void add(const fs::path& file) {
    if (matches_.files.size() == limits::font_files)
      throw bad_input("the files that match are over the limit of {}", limits::font_files);
    matches_.files.push_back(file);
  }

  std::vector<fs::path> parts_;
  const ReadRoot& root_;
  std::set<Digest> seen_;
  GlobMatches matches_;
};

}  // namespace

bool is_glob(std::string_view name) { return name.find_first_of("*?[") != std::string_view::npos; }

std::optional<Digest> GlobMatches::version() const {
  Hasher hasher;
  for (const auto* paths : {&gates, &files}) {
    for (const fs::path& path : *paths) {
      struct stat status{};
      if (stat(path.c_str(), &status) == 0 && may_change_unseen(status)) return std::nullopt;
      hasher.add(version_of(status));
    }
  }
  return hasher.digest();
}

GlobMatches match_glob(const fs::path& pattern, const ReadRoot& root) { return GlobWalk(pattern, root).take(); }

}  // namespace offstage::assets

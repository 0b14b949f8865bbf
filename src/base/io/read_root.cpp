#include "base/io/read_root.hpp"

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <set>
#include <string>
#include <system_error>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"

namespace offstage {
namespace {

namespace fs = std::filesystem;

/// Settled, and none is within another.
using Folders = std::set<fs::path>;

bool lies_in(const fs::path& path, const Folders& folders) {
  const auto after = folders.upper_bound(path);
  return after != folders.begin() && is_within(path, *std::prev(after));
}

void add_folder(Folders& folders, const fs::path& folder) {
  if (lies_in(folder, folders)) return;
  auto inner = std::next(folders.insert(folder).first);
  while (inner != folders.end() && is_within(*inner, folder)) inner = folders.erase(inner);
}

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Where fontconfig looks as it is shipped.
Folders font_folders() {
  std::vector<fs::path> places{"/usr/share/fonts", "/usr/local/share/fonts"};
  const fs::path home = environment("HOME");
  places.insert(places.end(), {home / ".fonts", home / ".local/share/fonts"});
  const std::string data_folders = environment("XDG_DATA_HOME") + ':' + environment("XDG_DATA_DIRS");
  for (const auto data : std::views::split(data_folders, ':')) {
    places.push_back(fs::path(std::string(data.begin(), data.end())) / "fonts");
  }
  Folders folders;
  for (const fs::path& place : places) {
    if (place.is_absolute()) add_folder(folders, settled(place));
  }
  return folders;
}

/// Follows a path one name at a time, as the system does, but goes on past a name that is missing.
class Walk {
 public:
  Walk(const Folders& roots, const fs::path& start) : roots_(roots), start_(start), here_(start) {}

  bool ends_inside(const fs::path& path) { return follow(path, false) && lies_in(here_, roots_); }

 private:
  /// A link outside the root is the machine's own, and its target is trusted.
  bool follow(const fs::path& path, bool is_trusted) {
    if (path.is_absolute()) here_ = path.root_path();
    const fs::path names = path.relative_path();
    return std::all_of(names.begin(), names.end(), [&](const fs::path& name) {
      return name.empty() || name == "." || (name == ".." ? leave(is_trusted) : enter(name));
    });
  }

  bool is_above_root() const {
    const auto next = roots_.lower_bound(here_);
    return next != roots_.end() && is_within(*next, here_);
  }

  /// `../secret/../root/a.png` can be read only if `secret` exists, which would give that away.
  bool leave(bool is_trusted) {
    const bool is_known = lies_in(here_, roots_) || is_above_root() || is_within(start_, here_);
    here_ = here_.parent_path();
    return is_known || is_trusted;
  }

  bool enter(const fs::path& name) {
    constexpr int links_in_a_loop = 40;  // As Linux counts.
    std::error_code error;
    const fs::path target = fs::read_symlink(here_ / name, error);
    if (!error) return ++links_ <= links_in_a_loop && follow(target, !lies_in(here_, roots_));
    here_ /= name;
    // Through links, the system reaches folders whose whole paths are too long to be asked about.
    return error != std::errc::filename_too_long;
  }

  const Folders& roots_;
  const fs::path& start_;
  fs::path here_;
  int links_ = 0;
};

bool ends_in(const fs::path& path, const Folders& folders) {
  std::error_code error;
  const fs::path start = fs::current_path(error);
  return (!error || path.is_absolute()) && Walk(folders, start).ends_inside(path);
}

}  // namespace

struct ReadRoot::Bounds {
  Folders folders;
  std::vector<std::string> chosen;  ///< The folders as the user wrote them.
  std::unordered_set<std::string> named_files;

  void choose(const fs::path& folder) {
    std::error_code error;
    const fs::path whole = fs::canonical(folder, error);
    if (!error && !fs::is_directory(whole, error)) error = std::make_error_code(std::errc::not_a_directory);
    if (error) throw bad_input("cannot use {} as the root: {}", in_quotes(folder.native()), error.message());
    add_folder(folders, whole);
    chosen.push_back(folder.native());
  }

  void name(Paths paths) {
    Folders homes;
    for (const fs::path& path : paths) {
      std::error_code absent;
      const bool is_folder = !path.has_filename() || fs::is_directory(path, absent);
      // A shell's pattern names whatever links a stranger has put in the chosen folders.
      const bool is_inside = !chosen.empty() && ends_in(path.parent_path(), folders);
      if (!is_folder && !is_inside) named_files.insert(path.native());
      if (chosen.empty() && !is_device_name(path)) homes.insert(is_folder ? path : path.parent_path());
    }
    for (const fs::path& home : homes) add_folder(folders, project_of(home));
  }
};

ReadRoot::ReadRoot(Paths folders, Paths named) {
  Bounds bounds;
  for (const fs::path& folder : folders) bounds.choose(folder);
  // A current folder that was deleted has no path.
  if (const fs::path here = project_of("."); folders.empty() && !here.empty()) add_folder(bounds.folders, here);
  bounds.name(named);
  bounds_ = std::make_shared<const Bounds>(std::move(bounds));
}

ReadRoot ReadRoot::with_project_of(const fs::path& file) const {
  if (!bounds_ || is_chosen()) return *this;
  const auto bounds = std::make_shared<Bounds>(*bounds_);
  bounds->name({&file, 1});
  ReadRoot wider;
  wider.bounds_ = bounds;
  return wider;
}

ReadRoot ReadRoot::with_mirror(const fs::path& mirror) const {
  if (!bounds_) return *this;
  const auto bounds = std::make_shared<Bounds>(*bounds_);
  for (const fs::path& folder : bounds_->folders) add_folder(bounds->folders, mirror / folder.relative_path());
  for (const fs::path file : bounds_->named_files) {
    const fs::path folder = settled(file.parent_path());
    if (!lies_in(folder, bounds_->folders))
      bounds->named_files.insert(mirror / folder.relative_path() / file.filename());
  }
  ReadRoot wider;
  wider.bounds_ = bounds;
  return wider;
}

bool ReadRoot::is_chosen() const { return bounds_ && !bounds_->chosen.empty(); }

bool ReadRoot::holds(const fs::path& path) const {
  if (!bounds_ || bounds_->named_files.contains(path.native())) return true;
  if (path.native().find('\0') != std::string::npos) return false;
  return ends_in(path, bounds_->folders) || ends_in(path, font_folders());
}

void ReadRoot::require(const fs::path& path) const {
  if (!holds(path)) throw refusal(path);
}

Error ReadRoot::refusal(const fs::path& path) const {
  const Place place{.file = path.string()};
  if (path.native().find('\0') != std::string::npos)
    return bad_input("a file's name cannot hold a zero byte").at(place);
  if (!is_chosen()) {
    return bad_input(
               "cannot read: it leads outside the project; to allow that, name the folders that may be read "
               "with --root")
        .at(place);
  }
  const std::vector<std::string_view> chosen(bounds_->chosen.begin(), bounds_->chosen.end());
  return bad_input("cannot read: it leads outside the root {}, which was given with --root", alternatives(chosen))
      .at(place);
}

}  // namespace offstage

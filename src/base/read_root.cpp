#include "base/read_root.hpp"

#include <algorithm>
#include <string>
#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "base/spelling.hpp"

namespace offstage {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

/// Follows a path one name at a time, as the system does, but goes on past a name that is missing.
class Walk {
 public:
  Walk(const fs::path& root, const fs::path& start) : root_(root), start_(start), here_(start) {}

  bool ends_inside(const fs::path& path) { return follow(path, false) && is_within(here_, root_); }

 private:
  /// A link outside the root is the machine's own, and its target is trusted.
  bool follow(const fs::path& path, bool is_trusted) {
    if (path.is_absolute()) here_ = path.root_path();
    const fs::path names = path.relative_path();
    return std::all_of(names.begin(), names.end(), [&](const fs::path& name) {
      return name.empty() || name == "." || (name == ".." ? leave(is_trusted) : enter(name));
    });
  }

  /// `../secret/../root/a.png` can be read only if `secret` exists, which would give that away.
  bool leave(bool is_trusted) {
    const bool is_known = is_within(here_, root_) || is_within(root_, here_) || is_within(start_, here_);
    here_ = here_.parent_path();
    return is_known || is_trusted;
  }

  bool enter(const fs::path& name) {
    constexpr int links_in_a_loop = 40;  // As Linux counts.
    std::error_code error;
    const fs::path target = fs::read_symlink(here_ / name, error);
    if (!error) return ++links_ <= links_in_a_loop && follow(target, !is_within(here_, root_));
    here_ /= name;
    // Through links, the system reaches folders whose whole paths are too long to be asked about.
    return error != std::errc::filename_too_long;
  }

  const fs::path& root_;
  const fs::path& start_;
  fs::path here_;
  int links_ = 0;
};

}  // namespace

ReadRoot::ReadRoot(fs::path folder) : as_given_(std::move(folder)) {
  std::error_code error;
  folder_ = fs::canonical(as_given_, error);
  if (!error && !fs::is_directory(folder_, error)) error = std::make_error_code(std::errc::not_a_directory);
  if (error) throw bad_input("cannot use {} as the root: {}", in_quotes(as_given_.native()), error.message());
}

bool ReadRoot::holds(const fs::path& path) const {
  if (folder_.empty()) return true;
  if (path.native().find('\0') != std::string::npos) return false;
  std::error_code error;
  const fs::path start = fs::current_path(error);
  return (!error || path.is_absolute()) && Walk(folder_, start).ends_inside(path);
}

void ReadRoot::require(const fs::path& path) const {
  if (!holds(path)) throw refusal(path);
}

Error ReadRoot::refusal(const fs::path& path) const {
  return bad_input("cannot read: it leads outside the root {}", in_quotes(as_given_.native()))
      .at({.file = path.string()});
}

}  // namespace offstage

#include "base/io/missing_file.hpp"

#include <algorithm>
#include <cerrno>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/strings/spelling.hpp"

namespace offstage {
namespace {

namespace fs = std::filesystem;

/// A broken link is present.
bool is_present(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

/// The names in `folder` that `name` may be a slip for.
std::vector<std::string> near_names(const fs::path& folder, const std::string& name) {
  // A scene may name thousands of missing files in a huge folder.
  constexpr std::size_t max_neighbours = 1'000;
  if (is_present(folder / lower_case(name))) return {lower_case(name)};
  std::vector<std::string> neighbours;
  std::error_code failure;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, failure), end; entry != end;
       entry.increment(failure)) {
    if (neighbours.size() == max_neighbours) return {};
    neighbours.push_back(entry->path().filename().string());
  }
  std::ranges::sort(neighbours);
  const std::vector<std::string_view> names(neighbours.begin(), neighbours.end());
  const std::vector<std::string_view> nearest = nearest_names(name, names);
  return {nearest.begin(), nearest.end()};
}

/// The path from its first wrong part on, mended. Past that part it looks through no link and no "..", either of which
/// could tell of files that the run may not read.
std::vector<std::string> mended_paths(const fs::path& path) {
  fs::path folder;
  fs::path mended;
  bool may_look = true;
  for (auto part = path.begin(); part != path.end(); ++part) {
    fs::path name = *part;
    const bool is_wrong = may_look && !is_present(folder / name);
    if (is_wrong) {
      if (std::find(part, path.end(), "..") != path.end()) return {};
      std::vector<std::string> names = near_names(folder, name);
      if (names.empty()) return {};
      if (std::next(part) == path.end()) {
        for (std::string& each : names) each = mended / each;
        return names;
      }
      name = names.front();
    }
    folder /= name;
    if (!is_wrong && mended.empty()) continue;
    mended /= name;
    if (std::error_code absent; fs::is_symlink(folder, absent)) may_look = false;
  }
  return mended.empty() ? std::vector<std::string>() : std::vector{mended.string()};
}

}  // namespace

std::string missing_file_hint(const fs::path& path) {
  const std::string& text = path.native();
  if (text.find("file://") != std::string::npos) return "; give a path, not a file: URL";
  if (text.find("://") != std::string::npos) return "; offstage reads only local files";
  // In JSON, the backslash of "art\new.png" makes a control character.
  if (text.find_first_of("\\\b\f\n\r\t") != std::string::npos) return "; write / between folders, not a backslash";
  const std::vector<std::string> meant = mended_paths(path);
  if (meant.empty()) return "";
  return fmt::format("; did you mean {}?", alternatives(std::vector<std::string_view>(meant.begin(), meant.end())));
}

Error cannot_read(const fs::path& path, int cause) {
  return bad_input("cannot read: {}{}", std::generic_category().message(cause),
                   cause == ENOENT ? missing_file_hint(path) : "")
      .at({.file = path.string()});
}

}  // namespace offstage

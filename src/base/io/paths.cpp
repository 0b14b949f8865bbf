#include "base/io/paths.hpp"

#include <algorithm>
#include <system_error>

#include "base/strings/spelling.hpp"

namespace offstage {

namespace fs = std::filesystem;

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

fs::path settled(const fs::path& path) {
  std::error_code absent;
  if (fs::path whole = fs::canonical(path.empty() ? "." : path, absent); !absent) return whole;
  // A name at a time: `..` after a folder that is not there yet may come back to a link that is.
  fs::path reached = path.is_absolute() ? path.root_path() : fs::current_path(absent);
  for (const fs::path& name : path.relative_path()) {
    if (name.empty() || name == ".") continue;
    reached = name == ".." ? reached.parent_path() : reached / name;
    if (!fs::is_symlink(reached, absent)) continue;
    if (fs::path target = fs::canonical(reached, absent); !absent) reached = std::move(target);
  }
  return reached;
}

fs::path project_of(const fs::path& folder) {
  fs::path start = settled(folder);
  for (fs::path above = start; above.has_relative_path(); above = above.parent_path()) {
    if (std::error_code absent; fs::exists(above / ".git", absent)) return above;
  }
  return start;
}

std::string ending_of(const fs::path& path) { return lower_case(path.extension().native()); }

bool is_device_name(const fs::path& path) {
  const fs::path folder = path.parent_path();
  return folder == "/dev" || folder == "/dev/fd" || folder == "/proc/self/fd";
}

}  // namespace offstage

#include "jobs/inputs/skip_list.hpp"

#include <algorithm>
#include <string_view>

namespace offstage::jobs {
namespace {

/// It follows every way to match at once, so no pattern takes exponential time.
bool glob_matches(std::string_view pattern, std::string_view path) {
  // Whether the pattern so far matches the path's first so many bytes.
  std::vector<bool> reached(path.size() + 1);
  reached[0] = true;
  while (!pattern.empty()) {
    const std::size_t token_size = pattern.starts_with("**/") ? 3 : pattern.starts_with("**") ? 2 : 1;
    const std::string_view token = pattern.substr(0, token_size);
    pattern.remove_prefix(token_size);
    std::vector<bool> next(reached.size());
    next[0] = reached[0] && token.front() == '*';
    bool reached_earlier = false;
    for (std::size_t end = 1; end <= path.size(); ++end) {
      const char last = path[end - 1];
      reached_earlier = reached_earlier || reached[end - 1];
      if (token.front() != '*') {
        next[end] = reached[end - 1] && last == token.front();
      } else if (token == "*") {
        next[end] = reached[end] || (next[end - 1] && last != '/');
      } else {
        next[end] = reached[end] || (reached_earlier && (token == "**" || last == '/'));
      }
    }
    reached = std::move(next);
  }
  return reached.back();
}

}  // namespace

SkipList::SkipList(const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    const std::size_t slash = pattern.find('/');
    const bool is_name = slash == std::string::npos;
    const std::size_t start = pattern.starts_with("./") || slash == 0 ? slash + 1 : 0;
    patterns_.push_back(is_name ? "**/" + pattern : pattern.substr(start));
  }
}

bool SkipList::matches(const std::string& path) const {
  return std::ranges::any_of(patterns_, [&](const std::string& pattern) { return glob_matches(pattern, path); });
}

bool SkipList::skips_file(const std::filesystem::path& path) const {
  return !patterns_.empty() && (matches(path.native()) || skips_folder(path.parent_path()));
}

bool SkipList::skips_folder(const std::filesystem::path& path) const {
  if (patterns_.empty() || path.empty()) return false;
  // With its slash, a folder matches `raw/` and `raw/**`.
  return skips_file(path) || matches(path.native() + '/');
}

}  // namespace offstage::jobs

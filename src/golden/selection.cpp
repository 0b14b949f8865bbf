#include "golden/selection.hpp"

#include <fnmatch.h>

namespace offstage::golden {

bool name_matches(const std::string& pattern, const std::string& name) {
  constexpr std::string_view any_folders = "**/";
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ||
         (pattern.starts_with(any_folders) && fnmatch(pattern.c_str() + any_folders.size(), name.c_str(), 0) == 0);
}

bool is_for_part_of(const std::string& pattern, std::string_view name) {
  return pattern.starts_with(pattern_for(name) + '/') || pattern.starts_with(pattern_for(name) + '@');
}

std::string pattern_for(std::string_view name) {
  std::string pattern = name.starts_with('-') ? "\\" : "";
  for (const char letter : name) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

}  // namespace offstage::golden

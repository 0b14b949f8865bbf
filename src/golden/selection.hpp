#pragma once

#include <string>
#include <string_view>

/// The patterns of --only.
namespace offstage::golden {

/// As a shell's, but `*` takes slashes too.
bool name_matches(const std::string& pattern, const std::string& name);

/// Whether the pattern is for a row or a frame of the input of that name.
bool is_for_part_of(const std::string& pattern, std::string_view name);

/// The pattern that matches only that name, and that cannot be taken for a flag.
std::string pattern_for(std::string_view name);

}  // namespace offstage::golden

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace offstage::data {

/// A key of a YAML mapping, and its value.
struct YamlEntry {
  std::string key;
  std::string text;      ///< A scalar as it was written, since only its variable knows its type. Empty for null.
  bool is_json = false;  ///< The text is the JSON of a list or a mapping.
  int line = 0;
  int column = 0;
};

/// The entries of a document that is a mapping, or empty. Its text starts at `first_line` of a file. A mistake is bad
/// input, whose place names no file.
std::vector<YamlEntry> parse_yaml(std::string_view text, int first_line);

}  // namespace offstage::data

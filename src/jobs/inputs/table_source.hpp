#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "data/table.hpp"
#include "jobs/inputs/folder_search.hpp"

namespace offstage::jobs {

/// Where a table lies: in a file, at a JSON pointer in one, or in a folder of Markdown files.
struct TableSource {
  std::filesystem::path path;
  std::string pointer;
  SkipList skipped;  ///< Of a folder's files.

  /// `posts.csv`, `posts` or `reply.json#/items`. In `C#/posts.csv`, a folder's name is no pointer.
  static TableSource parse(const std::string& argument);

  std::string argument() const { return pointer.empty() ? path.string() : path.string() + '#' + pointer; }
  /// `expected` and `encoding` are as for data::read_table.
  data::Table read(const ReadRoot& root, std::span<const std::string_view> expected, const std::string& encoding) const;
};

/// The Markdown files below a folder.
FolderContents search_posts(const std::filesystem::path& folder, const ReadRoot& root, const SkipList& skipped);

}  // namespace offstage::jobs

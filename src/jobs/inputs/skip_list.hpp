#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace offstage::jobs {

/// The patterns of `--skip`. `*` stands for any part of a name, and `**` for any part of a path.
class SkipList {
 public:
  SkipList() = default;
  explicit SkipList(const std::vector<std::string>& patterns);

  /// Paths are from the folder that is searched. Whatever lies in a folder that is skipped is skipped too.
  bool skips_file(const std::filesystem::path& path) const;
  bool skips_folder(const std::filesystem::path& path) const;

 private:
  bool matches(const std::string& path) const;

  std::vector<std::string> patterns_;  ///< Each is for a whole path.
};

}  // namespace offstage::jobs

#pragma once

#include <filesystem>
#include <set>
#include <string_view>
#include <utility>

#include "golden/results.hpp"

namespace offstage::golden {

/// The pictures beside a report's index. Each is named by the digest of its bytes, which shows that offstage wrote it
/// and that nobody has changed it since. No other file is replaced or deleted.
class PictureFolder {
 public:
  static constexpr std::string_view prefix = "offstage-";

  explicit PictureFolder(std::filesystem::path root) : root_(std::move(root)) {}

  void add(ByteView png);

  /// Deletes what earlier reports left.
  void remove_stale(const Results& results) const;

 private:
  std::filesystem::path root_;
  std::set<std::filesystem::path> names_;
};

}  // namespace offstage::golden

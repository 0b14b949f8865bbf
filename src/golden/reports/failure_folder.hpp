#pragma once

#include <filesystem>
#include <mutex>
#include <set>
#include <string>

#include "golden/results.hpp"

namespace offstage::golden {

/// `NAME.expected.png`, `NAME.actual.png` and `NAME.difference.png` for each failure. Each file has a private chunk
/// that holds its own name, and only a file with that mark is ever replaced or deleted.
class FailureFolder {
 public:
  explicit FailureFolder(std::filesystem::path root) : root_(std::move(root)) {}

  /// On any thread.
  void add(const std::string& test_name, const Evidence& evidence);

  /// Deletes what earlier runs left, and the folders that this empties.
  void remove_stale(const Results& results) const;

 private:
  void write(const std::string& name, ByteView png);

  std::filesystem::path root_;
  std::mutex mutex_;
  std::set<std::filesystem::path> written_;  ///< From the root.
};

}  // namespace offstage::golden

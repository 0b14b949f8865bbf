#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

#include "base/digest.hpp"
#include "base/io/files.hpp"

namespace offstage::jobs {

/// What `--incremental` remembers, in `.offstage/ledger`: for each output, that one recipe gave certain bytes.
///
/// A line is appended once its file is in place, and is believed only while the file still has those bytes. So a line
/// that is lost, torn or stale costs one picture drawn again, and any number of runs and threads may share the file.
class Ledger {
 public:
  /// `folder` starts every output's path, and is empty or ends in a slash.
  explicit Ledger(std::string folder);

  bool is_up_to_date(const std::filesystem::path& output, const Digest& recipe) const;
  void record(const std::filesystem::path& output, const Digest& recipe, ByteView content) const;

 private:
  std::string key_of(const std::filesystem::path& output) const;
  /// Returns how many lines there were.
  std::size_t read_lines();
  void drop_stale_lines() const;
  void append(std::string_view lines) const;
  [[noreturn]] void fail(int cause) const;

  std::string folder_;
  std::filesystem::path path_;
  Descriptor file_;
  std::unordered_map<std::string, std::string> facts_;  ///< As they were when the run began.
};

}  // namespace offstage::jobs

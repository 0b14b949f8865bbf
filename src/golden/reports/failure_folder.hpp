#pragma once

#include <filesystem>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "base/io/read_root.hpp"
#include "golden/reports/results_file.hpp"
#include "golden/results.hpp"

namespace offstage::golden {

/// `NAME.expected.png`, `NAME.actual.png` and `NAME.difference.png` for each failure. Each file has a private chunk
/// that holds its own name, and only a file with that mark is ever replaced or deleted. The run's results
/// lie beside them.
class FailureFolder {
 public:
  /// Deletes the results of the last run, so that they cannot pass for those of one that is killed.
  explicit FailureFolder(std::filesystem::path root);

  std::filesystem::path results_path() const { return root_ / ResultsFile::name; }

  /// On any thread.
  void add(const std::string& test_name, const Evidence& evidence);

  /// Deletes what earlier runs left, and the folders that this empties.
  void remove_stale(const Results& results) const;

  /// Once all the pictures are there.
  void write_results(const Results& results) const;

 private:
  void write(const std::string& name, ByteView png);

  std::filesystem::path root_;
  std::mutex mutex_;
  std::set<std::string> written_;  ///< From the root.
};

/// What a FailureFolder left, read back.
class SavedRun {
 public:
  /// A folder with no results, or damaged ones, is bad input.
  SavedRun(std::filesystem::path folder, ReadRoot root);

  const std::filesystem::path& folder() const { return folder_; }
  const Results& results() const { return file_.results; }

  /// A test whose pictures are lost or damaged gets a warning instead.
  void send_evidence(const EvidenceSink& sink, std::vector<Diagnostic>& warnings) const;

 private:
  Bytes read_picture(const std::string& name) const;

  std::filesystem::path folder_;
  ReadRoot root_;
  ResultsFile file_;
};

}  // namespace offstage::golden

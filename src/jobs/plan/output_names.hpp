#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <unordered_map>

#include "base/digest.hpp"
#include "base/error.hpp"

namespace offstage::jobs {

/// Holds the numbered outputs of one run apart from each other. It keeps only digests, as there may be a million.
class OutputNames {
 public:
  using PathOf = std::function<std::filesystem::path(std::int64_t number)>;

  explicit OutputNames(PathOf path_of) : path_of_(std::move(path_of)) {}

  struct Claim {
    std::optional<std::int64_t> taken_by;  ///< An earlier output that is the same file.
    std::optional<Diagnostic> warning;     ///< That some disks would take it for an earlier one.
  };

  /// `destination` is where the output will lie, settled. It throws if a file is where a folder must be, or if this
  /// disk takes the name for an earlier one.
  Claim claim(std::int64_t number, const std::filesystem::path& destination);

 private:
  void claim_folders(std::int64_t number, const std::filesystem::path& destination);
  Error in_the_way(std::int64_t file, std::int64_t below) const;
  Diagnostic lookalike_warning(std::int64_t earlier, std::int64_t number) const;

  PathOf path_of_;
  /// The first output that is written there, or below there.
  std::unordered_map<Digest, std::int64_t> files_;
  std::unordered_map<Digest, std::int64_t> folders_;
  /// The same, by the folded form of each destination that folding changes.
  std::unordered_map<Digest, std::int64_t> folded_files_;
};

}  // namespace offstage::jobs

#pragma once

#include <filesystem>
#include <optional>

#include "base/io/read_root.hpp"
#include "golden/diff/picture_pair.hpp"
#include "golden/results.hpp"
#include "jobs/inputs/skip_list.hpp"

namespace offstage::golden {

struct FolderDiff {
  std::filesystem::path expected;
  std::filesystem::path actual;
  /// The folder for the difference picture of each pair that fails.
  std::optional<std::filesystem::path> output;
  int jobs = 1;
  ReadRoot root;
  jobs::SkipList skipped;
  std::filesystem::path mask;  ///< Empty if there is none. It is never one of the pictures, wherever it lies.
};

/// Pairs the pictures of two folders by relative path. Each pair, and each picture that has no partner, is a test.
/// `expected` need not exist. It throws if there is no picture at all, or if the output could harm the inputs. Two that
/// cannot be read pass only if they have the same bytes.
Results compare_folders(const FolderDiff& folders, const DiffOptions& options);

/// Throws if pictures written into `output` would lie in either folder, and so be inputs of the next run.
void refuse_output_within(const FolderDiff& folders, const std::filesystem::path& output);

}  // namespace offstage::golden

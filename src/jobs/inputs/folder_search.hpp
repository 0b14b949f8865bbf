#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "base/error.hpp"
#include "base/io/read_root.hpp"
#include "jobs/inputs/skip_list.hpp"

namespace offstage::jobs {

/// Something that failed, with as much as is known of which.
struct InputFailure {
  std::filesystem::path path;
  Error error;
};

struct FolderSearch {
  ReadRoot root;
  SkipList skipped;
  /// Whether a file of this name is of use, so that it is an error if its link leads outside the root.
  std::function<bool(const std::filesystem::path& name)> wants = [](const auto&) { return false; };
  std::function<bool(const std::filesystem::path& folder)> enters = [](const auto&) { return true; };
};

struct FolderContents {
  std::vector<std::filesystem::path> files;  ///< From the folder, in the order of their names' bytes.
  /// Files, and the folders that were not entered. These start with the folder, as the failures do.
  std::vector<std::filesystem::path> passed_over;
  std::vector<InputFailure> failures;
};

/// To any depth. Names that start with a dot are passed over. A link to a folder is followed unless it makes a loop,
/// or was itself reached through a link and leads to a folder that was already searched.
FolderContents search_folder(const std::filesystem::path& folder, const FolderSearch& search);

/// The files that were passed over, with those in the folders among them, less any that the run `used` after all. A
/// hidden or linked folder stands for what it holds.
std::vector<std::filesystem::path> unused_files(const std::vector<std::filesystem::path>& passed_over,
                                                const std::vector<std::filesystem::path>& used);

}  // namespace offstage::jobs

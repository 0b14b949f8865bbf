#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "golden/suite.hpp"

namespace offstage::golden {

struct Orphans {
  std::vector<std::filesystem::path> goldens;
  /// Pictures that no input makes, but that hold no record, so that they may be anyone's. They are listed, and never
  /// deleted.
  std::vector<std::filesystem::path> strangers;
};

/// The goldens whose input is gone from a folder among `operands`, or is in the suite and no longer makes them. Where
/// it cannot tell, a golden is no orphan. `goldens` is what --golden names, or empty.
Orphans find_orphans(std::span<const std::filesystem::path> operands, const std::filesystem::path& goldens,
                     const jobs::Batch& batch, const Suite& suite);

}  // namespace offstage::golden

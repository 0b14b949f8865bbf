#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "golden/suite.hpp"

namespace offstage::golden {

struct Orphans {
  std::map<std::filesystem::path, std::filesystem::path> goldens;  ///< Each with the folder of goldens that holds it.
  /// Pictures that no input makes, but that may be another run's goldens, or no goldens. They are never deleted.
  std::vector<std::filesystem::path> strays;
  /// By folder, how many goldens are of rows, in a run with no table. They are no orphans.
  std::map<std::filesystem::path, std::size_t> untested_rows;
};

/// The goldens whose input is gone from a folder that the request names, or is in the suite and no longer makes them.
/// Where it cannot tell, a golden is no orphan.
Orphans find_orphans(const TestRequest& request, const jobs::Batch& batch, const Suite& suite, jobs::Loader& loader);

}  // namespace offstage::golden

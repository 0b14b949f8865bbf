#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "golden/suite.hpp"

namespace offstage::golden {

/// A golden that no test makes, and that a test of the run may have made under another name.
struct LeftGolden {
  std::filesystem::path file;
  std::filesystem::path folder;  ///< Of goldens.
  std::string name;              ///< Of its test.
  bool may_be_moved = true;      ///< Or else it may be another run's, and is only copied.
  Unmatched unmatched;
};

struct Orphans {
  std::map<std::filesystem::path, std::filesystem::path> goldens;  ///< Each with the folder of goldens that holds it.
  /// Pictures that no input makes, but that may be another run's goldens, or no goldens. They are never deleted.
  std::vector<std::filesystem::path> strays;
  /// By folder, how many goldens are of rows, in a run with no table. They are no orphans.
  std::map<std::filesystem::path, std::size_t> untested_rows;
  std::vector<LeftGolden> left;
};

/// The goldens whose input is gone from a folder that the request names, or is in the suite and no longer makes them.
/// Where it cannot tell, a golden is no orphan.
Orphans find_orphans(const TestRequest& request, const Suite& suite, jobs::Loader& loader);

/// For each test whose golden is missing because it was renamed, the golden that it had.
std::map<const Test*, LeftGolden> find_renames(const TestRequest& request, const Suite& suite, jobs::Loader& loader);

}  // namespace offstage::golden

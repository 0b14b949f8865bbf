#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "golden/test_run.hpp"
#include "jobs/inputs/batch.hpp"
#include "jobs/plan/findings.hpp"
#include "jobs/run/workers.hpp"

namespace offstage::golden {

/// The folder of an input's goldens. `goldens` is what --golden names, or empty.
std::filesystem::path golden_folder_of(const jobs::Input& input, const std::filesystem::path& goldens);

/// One picture and its golden.
struct Test {
  std::string name;
  std::int64_t subject = 0;
  std::int64_t frame = 0;
  std::filesystem::path golden;
  std::optional<Error> error;  ///< Why it cannot be run.
};

struct Suite {
  std::vector<Test> tests;                     ///< By subject, and then by rising frame.
  std::set<std::filesystem::path> files_read;  ///< Settled.
  bool has_own_frames = true;  ///< Or else the run chose them, and the inputs may make other goldens too.
};

/// Loads every subject to learn its tests. One that does not load is one test, with an error. Warnings go to
/// `findings`, unless they are errors.
Suite plan_suite(const jobs::Batch& batch, const TestRequest& request, jobs::Workers& workers,
                 jobs::Findings& findings);

}  // namespace offstage::golden

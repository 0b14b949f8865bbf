#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "jobs/findings.hpp"
#include "jobs/plan.hpp"

namespace offstage::jobs {

/// Fails each subject that has a bad name, or would write over another result or one of `files_read`, however the
/// paths are spelt or linked.
void check_outputs(const Plan& plan, const std::set<std::string>& files_read, Findings& findings);

/// Throws if two pages would be one file, or one would write over one of `files_read`.
void check_pages(std::span<const std::filesystem::path> pages, const std::set<std::string>& files_read);

/// Drops the pictures found in folders that the pattern makes of other inputs: they are an earlier run's outputs.
void drop_earlier_outputs(std::vector<Input>& inputs, const OutputPattern& pattern);

}  // namespace offstage::jobs

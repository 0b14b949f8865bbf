#pragma once

#include <filesystem>
#include <vector>

#include "jobs/plan/findings.hpp"
#include "jobs/plan/plan.hpp"
#include "jobs/plan/write_guard.hpp"

namespace offstage::jobs {

/// Fails each subject that has a bad name, would write over another result, or is refused by the guard, however the
/// paths are spelt or linked.
void check_outputs(const Plan& plan, const WriteGuard& guard, Findings& findings);

/// Throws if two pages would be one file, or the guard refuses one. Returns the warnings.
std::vector<Diagnostic> check_pages(std::span<const std::filesystem::path> pages, const OutputPattern& pattern,
                                    const WriteGuard& guard);

}  // namespace offstage::jobs

#pragma once

#include "jobs/inputs/input.hpp"
#include "jobs/plan/output_pattern.hpp"

namespace offstage::jobs {

/// Passes over the pictures, among those found in folders, that are an earlier run's outputs.
void pass_over_earlier_outputs(FoundInputs& found, const OutputPattern& pattern, bool is_strict);

}  // namespace offstage::jobs

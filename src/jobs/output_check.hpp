#pragma once

#include "jobs/plan.hpp"

namespace offstage::jobs {

/// Refuses a plan that would write two results to one file, or one over a file that it reads, however the paths are
/// spelt or linked.
void check_outputs(const Plan& plan);

}  // namespace offstage::jobs

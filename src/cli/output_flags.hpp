#pragma once

#include <vector>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "jobs/output_pattern.hpp"

/// Where pictures go: files, or standard output.
namespace offstage::cli {

Flag output_flag();
Flag format_flag();

/// Reads both, and refuses what cannot go with standard output.
jobs::OutputPattern read_output(const Arguments& arguments);

}  // namespace offstage::cli

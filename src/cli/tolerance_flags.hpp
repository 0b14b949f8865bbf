#pragma once

#include <vector>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "image/compare.hpp"

namespace offstage::cli {

std::vector<Flag> tolerance_flags();
/// What was not given is left unset.
image::Tolerance read_tolerance(const Arguments& arguments);

}  // namespace offstage::cli

#pragma once

#include <vector>

#include "cli/args/arguments.hpp"
#include "cli/args/command.hpp"
#include "image/compare/compare.hpp"

namespace offstage::cli {

std::vector<Flag> tolerance_flags();
/// What was not given is left unset.
image::Tolerance read_tolerance(const Arguments& arguments);

}  // namespace offstage::cli

#pragma once

#include <vector>

#include "cli/args/arguments.hpp"
#include "cli/args/command.hpp"
#include "golden/results.hpp"
#include "image/compare/compare.hpp"

namespace offstage::cli {

std::vector<Flag> tolerance_flags();
/// What was not given is left unset.
image::Tolerance read_tolerance(const Arguments& arguments);

/// Adds to the results that the mask was read, and a warning if it is unlikely to be what was meant.
void note_mask(const Arguments& arguments, const image::Tolerance& tolerance, golden::Results& results);

}  // namespace offstage::cli

#pragma once

#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace offstage::jobs {

/// The exception being handled, of whatever type, as an Error. Running out of memory is the machine's fault.
Error current_error();

/// Every diagnostic of `errors` (at least one), in order, under the gravest of their faults.
Error joined(const std::vector<Error>& errors);

/// The same error, with `prefix` before each of its messages.
Error prefixed(std::string_view prefix, const Error& error);

/// For an input that is no longer as it was first loaded.
Error changed_during_run();

}  // namespace offstage::jobs

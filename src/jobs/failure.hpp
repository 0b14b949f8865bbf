#pragma once

#include <vector>

#include "base/error.hpp"

namespace offstage::jobs {

/// The exception being handled, of whatever type, as an Error. Running out of memory is the machine's fault.
Error current_error();

/// Every diagnostic of `errors` (at least one), in order, under the gravest of their faults.
Error joined(const std::vector<Error>& errors);

}  // namespace offstage::jobs

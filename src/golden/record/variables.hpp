#pragma once

#include <cstddef>
#include <vector>

#include "data/variables.hpp"
#include "golden/record/record.hpp"

namespace offstage::golden {

/// A scene's variables with one combination of the sources' rows, in the order of their names.
std::vector<RecordedVariable> record_variables(const data::Variables& variables, const data::Sources& sources,
                                               std::size_t combination);

}  // namespace offstage::golden

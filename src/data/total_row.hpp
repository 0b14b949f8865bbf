#pragma once

#include "data/table.hpp"

namespace offstage::data {

/// Whether the last row is a spreadsheet's total: it is labelled so, and holds the sum of a column.
bool ends_with_total(const Table& table);

}  // namespace offstage::data

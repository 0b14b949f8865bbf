#pragma once

#include "data/table.hpp"

namespace offstage::data {

/// Fills `table` from CSV or TSV, finding the separator and the header. `text` comes from decode_table.
void read_delimited(std::string_view text, std::span<const std::string_view> expected, Table& table);

}  // namespace offstage::data

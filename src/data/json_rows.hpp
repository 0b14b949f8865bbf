#pragma once

#include "data/table.hpp"

namespace offstage::data {

/// Whether the file called `name` is JSON or JSON Lines. `text` comes from decode_table.
bool holds_json(std::string_view text, const std::string& name);

/// Fills `table` from a list of objects, which lies at the JSON `pointer`, or from an object on each line.
void read_json_rows(std::string_view text, std::string_view pointer, Table& table);

}  // namespace offstage::data

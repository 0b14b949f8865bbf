#pragma once

#include <optional>

#include "data/datum.hpp"
#include "data/table.hpp"

namespace offstage::data {

/// A cell as the type of `model`, or with none as the type that it looks to have. Nothing if it is empty. One that
/// cannot be converted is bad input, at its place.
std::optional<Datum> cell_value(const Table& table, std::size_t row, std::size_t column, const Datum* model);

/// The whole table for the variable `name`, whose default is `model`: an item for each row.
Datum list_value(const Table& table, std::string_view name, const Datum& model);

}  // namespace offstage::data

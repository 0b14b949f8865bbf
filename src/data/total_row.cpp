#include "data/total_row.hpp"

#include <algorithm>
#include <cmath>

#include "data/convert.hpp"

namespace offstage::data {
namespace {

bool is_total_label(std::string_view text) {
  const std::string word = folded_name(text);
  return word.starts_with("total") || word == "grand_total" || word == "sum" || word == "summe";
}

bool ends_with_sum(const Table& table, std::size_t column) {
  const auto number_in = [&](std::size_t row) {
    const std::string_view text = table.cell(row, column).text;
    if (text.empty()) return 0.0;
    return convert(Datum::of_text(text), {.kind = Datum::Kind::number}, table.columns()[column].decimal).number;
  };
  try {
    const std::size_t last = table.row_count() - 1;
    double sum = 0;
    for (std::size_t row = 0; row < last; ++row) sum += number_in(row);
    constexpr double rounding = 1e-3;
    return std::abs(sum - number_in(last)) < rounding * std::abs(sum);
  } catch (const Error&) {
    return false;  // It is not a column of numbers.
  }
}

}  // namespace

bool ends_with_total(const Table& table) {
  constexpr std::size_t min_rows = 3;
  if (table.row_count() < min_rows) return false;
  const std::size_t last = table.row_count() - 1;
  const std::vector<std::size_t> filled = table.columns_in(last);
  if (filled.empty() || !is_total_label(table.cell(last, filled.front()).text)) return false;
  return std::ranges::any_of(filled, [&](std::size_t column) { return ends_with_sum(table, column); });
}

}  // namespace offstage::data

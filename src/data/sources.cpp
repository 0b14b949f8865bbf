#include "data/sources.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::data {

KeyMatcher::KeyMatcher(std::span<const std::string_view> names) : exact_(names.begin(), names.end()) {
  for (const std::string_view name : names) folded_.emplace(folded_name(name), name);
}

std::optional<std::string_view> KeyMatcher::name_for(std::string_view key) const {
  if (const auto same = exact_.find(key); same != exact_.end()) return *same;
  const auto alike = folded_.find(folded_name(key));
  return alike != folded_.end() ? std::optional(alike->second) : std::nullopt;
}

Setting Setting::parse(std::string_view argument) {
  const std::size_t equals = argument.find('=');
  const std::string_view name = trimmed(argument.substr(0, equals));
  if (equals == std::string_view::npos || name.empty()) {
    throw bad_input("--set takes NAME=VALUE, not {}", in_quotes(argument));
  }
  return {std::string(name), std::string(argument.substr(equals + 1))};
}

std::size_t Sources::combinations() const {
  double count = 1;
  for (const Table& table : tables) count *= static_cast<double>(table.row_count());
  if (count > limits::results) throw bad_input("{:.0f} rows of data is over the limit of {}", count, limits::results);
  return static_cast<std::size_t>(count);
}

std::vector<std::size_t> Sources::rows_of(std::size_t combination) const {
  std::vector<std::size_t> rows(tables.size());
  for (std::size_t i = tables.size(); i-- > 0;) {
    rows[i] = combination % tables[i].row_count();
    combination /= tables[i].row_count();
  }
  return rows;
}

std::string Sources::describe(std::size_t combination) const {
  const std::vector<std::size_t> rows = rows_of(combination);
  std::string text;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    text += (i > 0 ? ", " : "") + tables[i].describe(rows[i]);
  }
  return text;
}

std::vector<std::string_view> Sources::names() const {
  std::vector<std::string_view> all;
  for (const spec::Document& file : files) {
    for (const spec::Member& member : file.root.members()) all.emplace_back(member.key);
  }
  for (const Table& table : tables) {
    for (const Column& column : table.columns()) all.emplace_back(column.name);
  }
  for (const Setting& setting : settings) all.emplace_back(setting.name);
  return all;
}

bool Sources::has(std::string_view name) const {
  return std::ranges::count(names(), name) > 0 ||
         std::ranges::any_of(tables, [&](const Table& table) { return table.find_column(name).has_value(); });
}

}  // namespace offstage::data

#include "data/nested_name.hpp"

#include <algorithm>
#include <ranges>

#include "base/strings/spelling.hpp"
#include "data/table_values.hpp"

namespace offstage::data {
namespace {

/// For a name that is no variable. Null if this row leaves it empty.
Datum undeclared_value(std::string_view name, const Sources& sources, std::size_t combination) {
  const std::vector<std::size_t> rows = sources.rows_of(combination);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::optional<std::size_t> column = sources.tables[i].find_column(name);
    if (auto value = column ? cell_value(sources.tables[i], rows[i], *column, nullptr) : std::nullopt) return *value;
  }
  for (const spec::Document& file : std::views::reverse(sources.files)) {
    if (const spec::Value* value = file.root.find(name)) return Datum::of(*value, file);
  }
  return {};
}

}  // namespace

std::optional<std::string> nested_text(std::string_view name, const Variables& variables, const Sources& sources,
                                       std::size_t combination) {
  const std::string_view outer = outer_name(name);
  const Values values = variables.values(sources, combination);
  const Datum* part = values.find(outer);
  if (part == nullptr && !sources.has(outer)) return std::nullopt;
  const Datum undeclared = part == nullptr ? undeclared_value(outer, sources, combination) : Datum();
  if (part == nullptr) part = &undeclared;

  for (std::size_t at = outer.size(); at < name.size();) {
    const std::string_view key = outer_name(name.substr(at + 1));
    const Datum* const inner = part->find(key);
    if (inner == nullptr) {
      const std::vector<std::string_view> keys(part->keys.begin(), part->keys.end());
      throw bad_input("the output's name has {{{}}}, and {} has no {}{}", name, in_quotes(name.substr(0, at)),
                      in_quotes(key), spelling_hint(key, keys));
    }
    part = inner;
    at += key.size() + 1;
  }
  if (part->has_parts()) throw bad_input("{} is {}, which cannot be part of a path", in_quotes(name), part->describe());
  return part->text;
}

}  // namespace offstage::data

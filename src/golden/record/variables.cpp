#include "golden/record/variables.hpp"

#include <algorithm>
#include <ranges>

namespace offstage::golden {
namespace {

/// Where the user would go to change it, by the order in which the sources beat each other.
std::vector<std::string> places_giving(std::string_view name, const data::Sources& sources, std::size_t combination) {
  if (std::ranges::count(sources.settings, name, &data::Setting::name) > 0) return {"--set"};
  for (const data::ListTable& list : sources.lists | std::views::reverse) {
    if (list.name != name) continue;
    std::vector<std::string> places{list.table.name()};
    for (std::size_t row = 0; row < list.table.row_count(); ++row) places.push_back(list.table.describe(row));
    return places;
  }
  const std::vector<std::size_t> rows = sources.rows_of(combination);
  for (std::size_t table = rows.size(); table-- > 0;) {
    if (sources.tables[table].find_column(name)) return {sources.tables[table].describe(rows[table])};
  }
  const data::KeyMatcher matcher({&name, 1});
  const auto gives = [&](const spec::Member& member) { return matcher.name_for(member.key).has_value(); };
  for (const spec::Document& file : sources.files | std::views::reverse) {
    if (std::ranges::any_of(file.root.members(), gives)) return {file.name};
  }
  return {};
}

}  // namespace

std::vector<RecordedVariable> record_variables(const data::Variables& variables, const data::Sources& sources,
                                               std::size_t combination) {
  constexpr std::size_t max_items = 1'000;
  const data::Values values = variables.values(sources, combination);
  std::vector<RecordedVariable> all;
  for (const std::string_view name : values.names()) {
    const spec::Value value = values.find(name)->to_value(0);
    RecordedVariable variable{std::string(name), kept(value), {}, places_giving(name, sources, combination)};
    for (const spec::Value& item : value.items().first(std::min(value.items().size(), max_items)))
      variable.items.push_back(fingerprint_of(spelling_of(item)));
    all.push_back(std::move(variable));
  }
  std::ranges::sort(all, {}, &RecordedVariable::name);
  return all;
}

}  // namespace offstage::golden

#include "data/sources.hpp"

#include <algorithm>

#include "base/hint_budget.hpp"
#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "spec/reader.hpp"

namespace offstage::data {
namespace {

using Names = std::span<const std::string_view>;

std::string some_of(Names names) {
  constexpr std::size_t most_listed = 50;
  if (names.size() <= most_listed) return alternatives(names);
  return fmt::format("one of {} names, such as {}", names.size(), alternatives(names.first(3)));
}

std::string unknown_variable(std::string_view name, Names used, HintBudget& hints) {
  std::string hint = hints.hint(name, used.size(), [&] { return spelling_hint(name, used); });
  if (hint.empty()) hint = used.empty() ? "; no input has any \"variables\"" : "; it can be " + some_of(used);
  return fmt::format("unknown variable {}{}", in_quotes(name), hint);
}

/// `used` is sorted.
void check_file(const spec::Document& file, Names used, HintBudget& hints, std::vector<Diagnostic>& errors) {
  spec::Reader reader(file);
  if (!file.root.is_object()) reader.fail_expecting(file.root, "an object of names and values");
  spec::refuse_repeated_keys(reader, file.root);
  for (const spec::Member& member : file.root.members()) {
    if (!std::ranges::binary_search(used, std::string_view(member.key)))
      reader.fail_at(member.offset, unknown_variable(member.key, used, hints));
  }
  try {
    reader.finish();
  } catch (const Error& error) {
    errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
  }
}

void check_shared_column(std::span<const Table> tables, std::string_view name, std::vector<Diagnostic>& errors) {
  const Table* first = nullptr;
  for (const Table& table : tables) {
    const std::optional<std::size_t> column = table.find_column(name);
    if (column && first != nullptr) {
      errors.push_back({{.file = table.name(), .line = table.columns()[*column].line},
                        fmt::format("the column {} is in {} too; keep it in one", in_quotes(name), first->name())});
    } else if (column) {
      first = &table;
    }
  }
}

/// `lacking` is the used names that no table has a column for.
void warn_of_columns(const Table& table, Names used, Names lacking, std::vector<Diagnostic>& warnings) {
  std::vector<bool> is_used(table.columns().size());
  for (const std::string_view name : used) {
    if (const std::optional<std::size_t> column = table.find_column(name)) is_used[*column] = true;
  }
  HintBudget hints;
  const std::size_t earlier = warnings.size();
  for (std::size_t i = 0; i < is_used.size(); ++i) {
    const Column& column = table.columns()[i];
    if (is_used[i]) continue;
    const std::string hint =
        hints.hint(column.name, lacking.size(), [&] { return spelling_hint(column.name, lacking); });
    if (hint.empty()) continue;
    warnings.push_back({{.file = table.name(), .line = column.line},
                        fmt::format("the column {} is not used{}", in_quotes(column.name), hint)});
  }
  if (warnings.size() == earlier && !lacking.empty() && std::ranges::count(is_used, true) == 0) {
    warnings.push_back({{.file = table.name()}, "no column is used; the header could name " + some_of(lacking)});
  }
}

}  // namespace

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
    text += fmt::format("{}{}:{}", i > 0 ? ", " : "", tables[i].name(), tables[i].place_of(rows[i]).line);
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

std::vector<Diagnostic> Sources::check_names(Names used) const {
  std::vector<std::string_view> known(used.begin(), used.end());
  std::sort(known.begin(), known.end());
  known.erase(std::unique(known.begin(), known.end()), known.end());

  std::vector<Diagnostic> errors;
  HintBudget hints;
  for (const spec::Document& file : files) check_file(file, known, hints, errors);
  for (const std::string_view name : known) check_shared_column(tables, name, errors);
  for (const auto& [name, text] : settings) {
    if (std::ranges::count(known, name) == 0)
      errors.push_back({.message = "--set: " + unknown_variable(name, known, hints)});
  }
  if (!errors.empty()) throw Error(Fault::input, std::move(errors));

  std::vector<std::string_view> lacking = known;
  for (const Table& table : tables) {
    std::erase_if(lacking, [&](std::string_view name) { return table.find_column(name).has_value(); });
  }
  std::vector<Diagnostic> warnings;
  for (const Table& table : tables) warn_of_columns(table, known, lacking, warnings);
  return warnings;
}

}  // namespace offstage::data

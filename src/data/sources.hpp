#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "data/datum.hpp"
#include "data/table.hpp"
#include "spec/document.hpp"

namespace offstage::data {

/// Matches the keys of a `--vars` file to names, which outlive it, as Table::find_column matches headers.
class KeyMatcher {
 public:
  explicit KeyMatcher(std::span<const std::string_view> names);

  std::optional<std::string_view> name_for(std::string_view key) const;

 private:
  std::unordered_set<std::string_view> exact_;
  std::unordered_map<std::string, std::string_view> folded_;
};

struct Setting {
  std::string name;
  std::string text;

  /// `name=text`, as --set takes it.
  static Setting parse(std::string_view argument);
};

/// A whole table, for one variable.
struct ListTable {
  std::string name;
  Table table;
  Datum sample;  ///< The first item of the variable's default, if that is known.
};

/// What a run gives its scenes' variables, by rising precedence. Within each list the later beats the earlier.
/// A picture is made for each combination of the tables' rows; they count from 0, and the last table turns fastest.
struct Sources {
  std::vector<spec::Document> files;  ///< --vars: each an object of names and values.
  std::vector<Table> tables;          ///< --data
  std::vector<ListTable> lists;       ///< --list
  std::vector<Setting> settings;      ///< --set

  /// 1 with no table. More than limits::results is bad input.
  std::size_t combinations() const;
  /// The row of each table.
  std::vector<std::size_t> rows_of(std::size_t combination) const;
  /// `posts.csv:3`, or `posts.csv:3, sizes.csv:2`. Empty with no table.
  std::string describe(std::size_t combination) const;

  /// Every name that it gives a value: keys, columns and settings.
  std::vector<std::string_view> names() const;
  /// Whether it gives that name a value. Columns match as in Table::find_column.
  bool has(std::string_view name) const;

  /// Holds the names that it gives to the `variables` of all the inputs and the `placeholders` of the output path, and
  /// returns the warnings about unused names. A setting for any other name is bad input. So are a table that sets no
  /// variable, if there are some, and a used column that two tables have.
  std::vector<Diagnostic> check_names(std::span<const std::string_view> variables,
                                      std::span<const std::string> placeholders = {}) const;
};

}  // namespace offstage::data

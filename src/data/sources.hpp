#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/table.hpp"
#include "spec/document.hpp"

namespace offstage::data {

struct Setting {
  std::string name;
  std::string text;

  /// `name=text`, as --set takes it.
  static Setting parse(std::string_view argument);
};

/// What a run gives its scenes' variables, by rising precedence. Within each list the later beats the earlier.
/// A picture is made for each combination of the tables' rows; they count from 0, and the last table turns fastest.
struct Sources {
  std::vector<spec::Document> files;  ///< --vars: each an object of names and values.
  std::vector<Table> tables;          ///< --data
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

  /// `used` is the variables of all the inputs and the names in the output path. Any other name in a file or a setting
  /// is bad input, and so is a used column that two tables have. Gives the warnings about columns.
  std::vector<Diagnostic> check_names(std::span<const std::string_view> used) const;
};

}  // namespace offstage::data

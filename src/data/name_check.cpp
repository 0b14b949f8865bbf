#include <algorithm>
#include <iterator>
#include <unordered_set>

#include "base/strings/hint_budget.hpp"
#include "base/strings/spelling.hpp"
#include "data/sources.hpp"
#include "data/total_row.hpp"
#include "spec/reader.hpp"

namespace offstage::data {
namespace {

using Names = std::span<const std::string_view>;

std::string some_of(Names names) {
  constexpr std::size_t max_listed = 50;
  if (names.size() <= max_listed) return alternatives(names);
  return fmt::format("one of {} names, such as {}", names.size(), alternatives(names.first(3)));
}

std::vector<std::string_view> sorted_once(std::vector<std::string_view> names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

/// An API's reply on one line is read as one row.
std::string advice_to_point(const Table& table) {
  if (table.row_count() > 1 || table.has_row_files()) return "";
  for (const std::size_t column : table.columns_in(0)) {
    if (const Cell cell = table.cell(0, column); cell.is_json && cell.text.starts_with("[{"))
      return fmt::format("; to take the list inside, write {}#/{}", table.name(), table.columns()[column].name);
  }
  return "";
}

class NameCheck {
 public:
  NameCheck(const Sources& sources, Names variables, std::span<const std::string> placeholders)
      : sources_(sources), variables_(sorted_once({variables.begin(), variables.end()})), used_(variables_) {
    used_.insert(used_.end(), placeholders.begin(), placeholders.end());
    used_ = sorted_once(std::move(used_));
    std::ranges::copy_if(used_, std::back_inserter(without_column_), [&](std::string_view name) {
      return std::ranges::none_of(sources.tables, [&](const Table& table) { return table.has_any_column({&name, 1}); });
    });
  }

  std::vector<Diagnostic> run() && {
    for (const spec::Document& file : sources_.files) check_file(file);
    for (const std::string_view name : used_) check_shared_column(name);
    for (const Table& table : sources_.tables) check_table(table);
    for (const ListTable& list : sources_.lists) check_list(list);
    for (const Setting& setting : sources_.settings) check_setting("--set", setting.name);
    if (!errors_.empty()) throw Error(Fault::input, std::move(errors_));
    return std::move(warnings_);
  }

 private:
  std::string hint(std::string_view word, Names names) {
    return hints_.hint(word, names.size(), [&] { return spelling_hint(word, names); });
  }

  void check_setting(std::string_view flag, std::string_view name) {
    if (std::ranges::binary_search(used_, name)) return;
    std::string advice = hint(name, used_);
    if (advice.empty()) advice = used_.empty() ? "; no input has any \"variables\"" : "; it can be " + some_of(used_);
    errors_.push_back({.message = fmt::format("{}: unknown variable {}{}", flag, in_quotes(name), advice)});
  }

  void check_list(const ListTable& list) {
    const auto& [name, table, sample] = list;
    const std::vector<std::string>& keys = sample.keys;
    check_setting("--list", name);
    std::ranges::copy(table.warnings(), std::back_inserter(warnings_));
    std::vector<std::string_view> columns;
    for (const Column& column : table.columns()) columns.emplace_back(column.name);
    for (const std::string& key : keys) {
      if (const auto column = table.find_column(key)) std::erase(columns, table.columns()[*column].name);
    }
    for (const std::string& key : keys) {
      if (table.find_column(key)) continue;
      std::string advice = hint(key, columns);
      if (advice.empty() && !columns.empty())
        advice = ", so each item has the default's; is it " + some_of(columns) + '?';
      if (!advice.empty())
        warnings_.push_back(
            {{.file = table.name()}, fmt::format("no column gives the key {}{}", in_quotes(key), advice)});
    }
    warn_of_borrowed_cells(table, sample);
    if (ends_with_total(table)) {
      warnings_.push_back(
          table.about(table.row_count() - 1, "this row is the total of those above, and is an item too; remove it"));
    }
  }

  /// Another item's value would pass for the row's own.
  void warn_of_borrowed_cells(const Table& table, const Datum& sample) {
    for (std::size_t key = 0; key < sample.keys.size(); ++key) {
      const std::optional<std::size_t> column = table.find_column(sample.keys[key]);
      if (!column || !sample.items[key].is_true()) continue;
      std::size_t row = 0;
      while (row < table.row_count() && !table.cell(row, *column).text.empty()) ++row;
      if (row == table.row_count()) continue;
      warnings_.push_back(table.about(row, fmt::format("{} is empty, so it takes {} from the default's first item; "
                                                       R"(fill it in, or give that item 0 or "")",
                                                       in_quotes(sample.keys[key]), sample.items[key].describe())));
    }
  }

  void check_file(const spec::Document& file) {
    spec::Reader reader(file);
    if (!file.root.is_object()) reader.fail_expecting(file.root, "an object of names and values");
    spec::refuse_repeated_keys(reader, file.root);
    warn_of_keys(file.root, reader);
    try {
      std::ranges::move(reader.finish(), std::back_inserter(warnings_));
    } catch (const Error& error) {
      errors_.insert(errors_.end(), error.diagnostics().begin(), error.diagnostics().end());
    }
  }

  void warn_of_keys(const spec::Value& values, spec::Reader& reader) {
    const KeyMatcher matcher(used_);
    std::unordered_set<std::string_view> given;
    std::vector<const spec::Member*> unused;
    for (const spec::Member& member : values.members()) {
      if (const std::optional<std::string_view> name = matcher.name_for(member.key)) {
        given.insert(*name);
      } else {
        unused.push_back(&member);
      }
    }
    std::vector<std::string_view> lacking = used_;
    std::erase_if(lacking, [&](std::string_view name) { return given.contains(name); });
    bool has_warned = false;
    for (const spec::Member* member : unused) {
      const std::string advice = hint(member->key, lacking);
      if (advice.empty()) continue;
      reader.warn_at(member->offset, fmt::format("the key {} is not used{}", in_quotes(member->key), advice));
      has_warned = true;
    }
    if (!has_warned && given.empty() && !unused.empty() && !variables_.empty())
      reader.warn(values, "no key is used; one could name " + some_of(variables_));
  }

  void check_shared_column(std::string_view name) {
    const Table* first = nullptr;
    for (const Table& table : sources_.tables) {
      const std::optional<std::size_t> column = table.find_column(name);
      if (column && first != nullptr) {
        errors_.push_back({table.place_of(table.columns()[*column]),
                           fmt::format("the column {} is in {} too; keep it in one", in_quotes(name), first->name())});
      } else if (column) {
        first = &table;
      }
    }
  }

  void check_table(const Table& table) {
    std::ranges::copy(table.warnings(), std::back_inserter(warnings_));
    std::vector<bool> is_used(table.columns().size());
    std::vector<std::string_view> given;
    for (const std::string_view name : used_) {
      const std::optional<std::size_t> column = table.find_column(name);
      if (!column) continue;
      is_used[*column] = true;
      given.push_back(name);
    }
    const bool is_idle = !variables_.empty() && !table.has_any_column(variables_);
    if (is_idle) refuse_idle(table);
    for (std::size_t i = 0; i < is_used.size(); ++i) {
      const Column& column = table.columns()[i];
      const std::string advice = is_used[i] ? "" : hint(column.name, without_column_);
      if (advice.empty()) continue;
      (is_idle ? errors_ : warnings_)
          .push_back(
              {table.place_of(column), fmt::format("the column {} is not used{}", in_quotes(column.name), advice)});
      is_used[i] = true;  // It is told once.
    }
    if (table.naming() == Table::Naming::keys) warn_of_stray_keys(table, is_used, given);
    if (ends_with_total(table)) {
      warnings_.push_back({table.place_of(table.row_count() - 1),
                           "this row is the total of those above, and gets a picture too; remove it"});
    }
  }

  /// Every row would draw the same picture.
  void refuse_idle(const Table& table) {
    constexpr std::size_t max_shown = 8;
    const std::span<const Column> columns = table.columns();
    std::string header;
    for (const Column& column : columns.first(std::min(columns.size(), max_shown)))
      header += (header.empty() ? "" : ", ") + in_quotes(column.name);
    errors_.push_back(
        {{.file = table.name(), .line = columns.empty() || table.has_row_files() ? 0 : columns.front().line},
         fmt::format("the table sets no variable: it has {}{}, and a column must be named {}{}",
                     header.empty() ? "no column" : header, columns.size() > max_shown ? " and more" : "",
                     some_of(variables_), advice_to_point(table))});
  }

  /// Tells the first row in which each unused key stands in place of a near one, which other rows have.
  void warn_of_stray_keys(const Table& table, const std::vector<bool>& is_used, Names given) {
    std::vector<std::vector<std::string_view>> near(is_used.size());
    HintBudget budget;
    for (std::size_t i = 0; i < near.size(); ++i) {
      if (is_used[i]) continue;
      const std::string& key = table.columns()[i].name;
      budget.hint(key, given.size(), [&] { return alternatives(near[i] = nearest_names(key, given)); });
    }
    for (std::size_t row = 0; row < table.row_count(); ++row) {
      const std::vector<std::size_t> keys = table.columns_in(row);
      const auto is_lacking = [&](std::string_view name) {
        const std::optional<std::size_t> column = table.find_column(name);
        return column && !std::ranges::binary_search(keys, *column);
      };
      for (const std::size_t key : keys) {
        const auto meant = std::ranges::find_if(near[key], is_lacking);
        if (meant == near[key].end()) continue;
        warnings_.push_back({{.file = table.place_of(row).file, .line = table.cell(row, key).line},
                             fmt::format("the key {} is not used; did you mean {}?",
                                         in_quotes(table.columns()[key].name), in_quotes(*meant))});
        near[key].clear();
      }
    }
  }

  const Sources& sources_;
  std::vector<std::string_view> variables_;       ///< Sorted, like the next two.
  std::vector<std::string_view> used_;            ///< With the placeholders.
  std::vector<std::string_view> without_column_;  ///< Those of them that no table has.
  HintBudget hints_;
  std::vector<Diagnostic> errors_;
  std::vector<Diagnostic> warnings_;
};

}  // namespace

std::vector<Diagnostic> Sources::check_names(Names variables, std::span<const std::string> placeholders) const {
  return NameCheck(*this, variables, placeholders).run();
}

}  // namespace offstage::data

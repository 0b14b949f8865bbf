#include "data/table_values.hpp"

#include <algorithm>
#include <iterator>

#include "base/strings/spelling.hpp"
#include "data/convert.hpp"
#include "spec/json.hpp"

namespace offstage::data {
namespace {

/// What a column gives each item of a list.
struct ItemKey {
  std::string name;
  const Datum* model = nullptr;
};

std::vector<ItemKey> item_keys(const Table& table, const Datum& list) {
  std::vector<ItemKey> keys;
  for (const Column& column : table.columns())
    keys.push_back({table.naming() == Table::Naming::header ? folded_name(column.name) : column.name});
  for (const Datum& item : list.items) {
    for (std::size_t i = 0; i < item.keys.size(); ++i) {
      const std::optional<std::size_t> column = table.find_column(item.keys[i]);
      if (column && keys[*column].model == nullptr) keys[*column] = {item.keys[i], &item.items[i]};
    }
  }
  if (!list.items.empty() && !list.items.front().keys.empty() && std::ranges::none_of(keys, &ItemKey::model)) {
    const std::vector<std::string_view> wanted(list.items.front().keys.begin(), list.items.front().keys.end());
    throw bad_input("the table sets no key of the list's items; a column must be named {}", alternatives(wanted))
        .at({.file = table.name()});
  }
  return keys;
}

Datum object_of_row(const Table& table, std::size_t row, std::span<const ItemKey> keys) {
  Datum object{.kind = Datum::Kind::object};
  for (const std::size_t column : table.columns_in(row)) {
    std::optional<Datum> value = cell_value(table, row, column, keys[column].model);
    if (!value) continue;
    object.keys.push_back(keys[column].name);
    object.items.push_back(std::move(*value));
  }
  return object;
}

Datum plain_item_of_row(const Table& table, std::size_t row, std::size_t column, const Datum& model) {
  if (std::optional<Datum> value = cell_value(table, row, column, &model)) return std::move(*value);
  throw Error(Fault::input, {table.about(row, "the cell is empty, and the list needs an item for each row")});
}

}  // namespace

std::optional<Datum> cell_value(const Table& table, std::size_t row, std::size_t column, const Datum* model) {
  const Cell cell = table.cell(row, column);
  if (cell.text.empty()) return std::nullopt;
  const Column& header = table.columns()[column];
  const bool has_types = table.naming() == Table::Naming::keys && !table.has_row_files();
  try {
    Datum given = model != nullptr || has_types ? Datum::of_text(cell.text) : guessed(cell.text);
    if (cell.is_json) {
      const spec::Document document = spec::parse_json(as_bytes(cell.text), table.name());
      given = Datum::of(document.root, document);
    }
    if (model == nullptr) return given;
    const bool is_list_in_words = table.has_row_files() && !cell.is_json && model->kind == Datum::Kind::array;
    if (is_list_in_words) std::ranges::replace(given.text, ',', '|');
    given = convert(std::move(given), *model, header.decimal);
    return table.has_row_files() ? with_typed_parts(std::move(given), *model) : std::move(given);
  } catch (const Error& error) {
    if (error.fault() != Fault::input) throw;
    const std::string message = fmt::format("{} {}: {}", table.has_row_files() ? "key" : "column",
                                            in_quotes(header.name), error.diagnostics().front().message);
    throw Error(Fault::input, {table.about(row, message, cell)});
  }
}

Datum list_value(const Table& table, std::string_view name, const Datum& model) {
  if (model.kind != Datum::Kind::array) {
    throw bad_input("--list {}: the variable's default is {}, and must be a list", name, model.describe());
  }
  const bool takes_objects = model.items.empty() || model.items.front().kind == Datum::Kind::object;
  const std::vector<ItemKey> keys = item_keys(table, model);
  const std::size_t only_column = table.find_column(name).value_or(0);
  if (!takes_objects && keys.size() != 1 && !table.find_column(name)) {
    throw bad_input("the items of {0} are not objects, so the table needs only one column, or one named {0}",
                    in_quotes(name))
        .at({.file = table.name()});
  }
  Datum list{.kind = Datum::Kind::array};
  std::vector<Diagnostic> errors;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    try {
      table.check_row(row);
      list.items.push_back(takes_objects ? object_of_row(table, row, keys)
                                         : plain_item_of_row(table, row, only_column, model.items.front()));
    } catch (const Error& error) {
      std::ranges::copy(error.diagnostics(), std::back_inserter(errors));
    }
  }
  if (!errors.empty()) throw Error(Fault::input, std::move(errors));
  return list;
}

}  // namespace offstage::data

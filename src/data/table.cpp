#include "data/table.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "data/delimited.hpp"
#include "data/encoding.hpp"
#include "data/json_rows.hpp"

namespace offstage::data {
namespace {

/// For the Latin-1, Greek and Cyrillic alphabets, whatever the locale.
char32_t small_letter(char32_t letter) {
  const auto within = [&](char32_t first, char32_t last) { return letter >= first && letter <= last; };
  if (within(U'Ѐ', U'Џ')) return letter + 0x50;
  const bool is_capital =
      within(U'A', U'Z') || within(U'À', U'Ö') || within(U'Ø', U'Þ') || within(U'Α', U'Ω') || within(U'А', U'Я');
  return is_capital ? letter + 0x20 : letter;
}

}  // namespace

std::string folded_name(std::string_view name) {
  std::string folded;
  while (!name.empty()) {
    const char32_t letter = take_code_point(name);
    const bool is_invisible = letter == U'\uFEFF' || letter == U'\u200B';
    const bool is_space = letter <= U' ' || letter == U'\u00A0';
    if (!is_invisible) append_utf8(folded, is_space ? U' ' : small_letter(letter));
  }
  folded = std::string(trimmed(folded));
  std::ranges::replace_if(folded, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return folded;
}

std::optional<std::size_t> Table::find_column(std::string_view name) const {
  const auto found = by_folded_name_.find(folded_name(name));
  if (found == by_folded_name_.end()) return std::nullopt;
  return found->second;
}

bool Table::has_any_column(std::span<const std::string_view> names) const {
  return std::ranges::any_of(names, [&](std::string_view name) { return find_column(name).has_value(); });
}

Place Table::place_of(std::size_t row) const {
  return {.file = has_row_files() ? row_files_[row] : name_, .line = rows_[row].line};
}

std::string Table::describe(std::size_t row) const {
  if (has_row_files()) return row_files_[row];
  return numbers_rows_ ? fmt::format("row {} of {}", row + 1, name_) : fmt::format("{}:{}", name_, rows_[row].line);
}

Diagnostic Table::about(std::size_t row, const std::string& message, const Cell& cell) const {
  Place place = place_of(row);
  if (cell.line > 0) place = {place.file, cell.line, cell.column};
  return {std::move(place), numbers_rows_ ? fmt::format("row {}: {}", row + 1, message) : message};
}

std::span<const Table::Stored> Table::cells_of(std::size_t row) const {
  const std::size_t end = row + 1 < rows_.size() ? rows_[row + 1].first_cell : cells_.size();
  return std::span(cells_).first(end).subspan(rows_[row].first_cell);
}

std::vector<std::size_t> Table::columns_in(std::size_t row) const {
  std::vector<std::size_t> columns;
  for (const Stored& stored : cells_of(row)) columns.push_back(stored.column);
  return columns;
}

Cell Table::cell(std::size_t row, std::size_t column) const {
  const std::span<const Stored> cells = cells_of(row);
  const auto stored = std::ranges::lower_bound(cells, column, {}, &Stored::column);
  if (stored == cells.end() || stored->column != column) return {.line = rows_[row].line};
  return {std::string_view(text_).substr(stored->start, stored->size), stored->is_json, stored->line,
          stored->character};
}

void Table::check_row(std::size_t row) const {
  if (const auto flawed = flaws_.find(row); flawed != flaws_.end()) throw Error(Fault::input, flawed->second);
}

void Table::check_any_row() const {
  if (rows_.empty()) {
    throw bad_input("the table {}", columns_.empty() ? "is empty" : "has a header and no rows").at({.file = name_});
  }
  if (flaws_.size() < rows_.size()) return;
  std::vector<Diagnostic> all;
  for (const auto& [row, flaws] : flaws_) all.insert(all.end(), flaws.begin(), flaws.end());
  throw Error(Fault::input, std::move(all));
}

void Table::add_flaw(Diagnostic flaw) {
  const std::size_t row = rows_.size() - 1;
  flaw.place.file = place_of(row).file;
  flaw.message = about(row, flaw.message).message;
  flaws_[row].push_back(std::move(flaw));
}

void Table::add_column(Column column) {
  by_folded_name_.emplace(folded_name(column.name), columns_.size());
  columns_.push_back(std::move(column));
}

void Table::add_row(int line) {
  if (std::ssize(rows_) == limits::results) {
    throw bad_input("{} rows of data or more is over the limit of {}", limits::results + 1, limits::results)
        .at({.file = name_, .line = line});
  }
  rows_.push_back({line, static_cast<std::uint32_t>(cells_.size())});
}

void Table::add_row_of_file(const std::string& file) {
  add_row(0);
  row_files_.push_back(file);
  file_set_.insert(file);
}

void Table::add_cell(std::size_t column, const Cell& cell) {
  if (text_.size() + cell.text.size() > 3 * limits::file_bytes) {
    throw bad_input("the table's text is over the limit of {} bytes", 3 * limits::file_bytes).at({.file = name_});
  }
  cells_.push_back({static_cast<std::uint32_t>(text_.size()), static_cast<std::uint32_t>(cell.text.size()),
                    static_cast<std::uint32_t>(column), cell.line, cell.column, cell.is_json});
  text_ += cell.text;
}

void Table::sort_row() { std::ranges::sort(std::span(cells_).subspan(rows_.back().first_cell), {}, &Stored::column); }

Table read_table(ByteView bytes, std::string name, std::span<const std::string_view> expected,
                 const std::string& encoding, std::string_view pointer) {
  const std::string text = decode_table(bytes, name, encoding);
  const bool is_json = !pointer.empty() || holds_json(text, name);
  Table table(std::move(name), is_json ? Table::Naming::keys : Table::Naming::header);
  if (is_json) {
    read_json_rows(text, pointer, table);
  } else {
    read_delimited(text, expected, table);
  }
  table.check_any_row();
  if (std::optional<std::string> doubt = doubt_encoding(bytes, encoding)) table.warn(std::move(*doubt));
  return table;
}

}  // namespace offstage::data

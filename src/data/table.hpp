#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace offstage::data {

/// Which marks are certainly decimal in `1.234` and `1,234`, where they could also part thousands.
struct DecimalMarks {
  bool point = true;
  bool comma = false;
};

struct Column {
  std::string name;
  int line = 0;  ///< Of its header.
  DecimalMarks decimal;
  std::string file;  ///< The first that has it, where each row is a file.
};

struct Cell {
  std::string_view text;  ///< UTF-8. Empty for an empty cell.
  bool is_json = false;   ///< The text is the JSON of a number, a boolean, a list or an object.
  int line = 0;
  int column = 0;  ///< In characters, from 1.
};

/// Rows of cells under named columns. Only the cells that are added take room.
class Table {
 public:
  /// Where the columns' names are: in one header, or as keys in each row.
  enum class Naming : std::uint8_t { header, keys };

  Table(std::string name, Naming naming) : name_(std::move(name)), naming_(naming) {}

  /// What messages call it.
  const std::string& name() const { return name_; }
  Naming naming() const { return naming_; }
  std::span<const Column> columns() const { return columns_; }
  /// The column of that name, or else one that differs only in case, or in spaces and hyphens for underscores.
  std::optional<std::size_t> find_column(std::string_view name) const;
  bool has_any_column(std::span<const std::string_view> names) const;

  std::size_t row_count() const { return rows_.size(); }
  /// Whether each row is the front matter of a file of its own.
  bool has_row_files() const { return !row_files_.empty(); }
  bool is_read_from(const std::string& file) const { return file == name_ || file_set_.contains(file); }
  Place place_of(std::size_t row) const;
  Place place_of(const Column& column) const { return {column.file.empty() ? name_ : column.file, column.line}; }
  /// `posts.csv:3`, `posts/a.md` or `row 3 of posts.json`.
  std::string describe(std::size_t row) const;
  /// A message placed at a row, or at one of its cells.
  Diagnostic about(std::size_t row, const std::string& message, const Cell& cell = {}) const;
  Cell cell(std::size_t row, std::size_t column) const;
  /// The columns in which a row has a value, or in JSON a key, rising.
  std::vector<std::size_t> columns_in(std::size_t row) const;
  /// A row that could not be read keeps its place, so that the others can be used. Using it is bad input.
  void check_row(std::size_t row) const;
  /// Bad input if no row can be used.
  void check_any_row() const;
  /// Those about the file as a whole.
  std::span<const Diagnostic> warnings() const { return warnings_; }

  /// For the readers. A cell or a flaw goes into the latest row.
  void add_column(Column column);
  void add_row(int line);
  void add_row_of_file(const std::string& file);
  /// Messages then give a row's number, because its line may hold others too.
  void number_rows() { numbers_rows_ = true; }
  void add_cell(std::size_t column, const Cell& cell);
  /// Comes after the cells of a row that may be out of the order of the columns.
  void sort_row();
  void add_flaw(Diagnostic flaw);
  void warn(std::string message) { warnings_.push_back({{.file = name_}, std::move(message)}); }
  void warn(Diagnostic warning) { warnings_.push_back(std::move(warning)); }
  void set_decimal_marks(std::size_t column, DecimalMarks marks) { columns_[column].decimal = marks; }

 private:
  struct Row {
    int line;
    std::uint32_t first_cell;
  };
  struct Stored {
    std::uint32_t start;
    std::uint32_t size;
    std::uint32_t column;
    int line;
    int character;
    bool is_json;
  };

  std::span<const Stored> cells_of(std::size_t row) const;

  std::string name_;
  Naming naming_;
  std::vector<Column> columns_;
  std::unordered_map<std::string, std::size_t> by_folded_name_;
  std::vector<Row> rows_;
  std::vector<std::string> row_files_;
  std::unordered_set<std::string> file_set_;
  bool numbers_rows_ = false;
  std::vector<Stored> cells_;
  std::map<std::size_t, std::vector<Diagnostic>> flaws_;  ///< By row.
  std::vector<Diagnostic> warnings_;
  std::string text_;
};

/// CSV, TSV, a JSON list of objects or JSON Lines, told by the content and by the ending of `name`. The `expected`
/// names of columns help to find a header below a title. What is ambiguous, and a table with no row, is bad input.
/// `encoding` is as for decode_table. With a JSON `pointer`, the table is the list there.
Table read_table(ByteView bytes, std::string name, std::span<const std::string_view> expected = {},
                 const std::string& encoding = {}, std::string_view pointer = {});

/// A name as columns are compared: in lower case, with underscores for spaces and hyphens.
std::string folded_name(std::string_view name);

}  // namespace offstage::data

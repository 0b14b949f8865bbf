#include "data/delimited.hpp"

#include <algorithm>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "base/strings/spelling.hpp"
#include "data/convert.hpp"
#include "data/locator.hpp"
#include "data/records.hpp"

namespace offstage::data {
namespace {

/// The fields up to the last that is not empty.
std::size_t used_width(const CsvRecord& record) {
  std::size_t width = record.fields.size();
  while (width > 0 && record.fields[width - 1].text.empty()) --width;
  return width;
}

bool fits_under(const CsvRecord& header, const CsvRecord& row) {
  const std::size_t named = used_width(header);
  return row.fields.size() >= named && used_width(row) <= named;
}

/// One way to read the text, and what speaks for it.
struct Dialect {
  char separator = ',';
  std::size_t header_offset = 0;
  std::size_t matches = 0;  ///< Expected names in the header.
  std::size_t names = 0;
  double tidy_share = 0;  ///< Of the first rows.

  auto merit() const { return std::tuple(matches, names > 1, tidy_share, names); }
};

std::size_t count_matches(const CsvRecord& record, std::span<const std::string> expected) {
  std::unordered_set<std::string> names;
  for (const CsvRecord::Field& field : record.fields) names.insert(folded_name(field.text));
  return static_cast<std::size_t>(
      std::ranges::count_if(expected, [&](const std::string& name) { return names.contains(name); }));
}

/// The row with the most expected names, below only narrower ones. With no such names, a title is a row of one cell.
std::size_t find_header(std::span<const CsvRecord> sample, std::span<const std::string> expected) {
  std::size_t header = 0;
  std::size_t max_matches = 0;
  std::size_t widest = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const std::size_t filled = sample[i].filled();
    if (filled < widest) continue;
    const std::size_t matches = count_matches(sample[i], expected);
    const bool heads_rows = i + 1 < sample.size() && fits_under(sample[i], sample[i + 1]);
    const bool better = matches > max_matches && (filled > widest || matches == filled);
    if (better || (matches == max_matches && widest == 1 && filled > 1 && heads_rows)) {
      header = i;
      max_matches = matches;
    }
    widest = filled;
  }
  return header;
}

Dialect try_separator(std::string_view text, std::size_t start, char separator, std::span<const std::string> expected) {
  constexpr std::size_t sample_rows = 40;
  std::vector<CsvRecord> sample;
  CsvReader reader(text, start, separator);
  for (CsvRecord record; sample.size() < sample_rows && reader.read(record);) sample.push_back(record);
  if (sample.empty()) return {separator, text.size()};

  const std::span rows = std::span(sample).subspan(find_header(sample, expected));
  const CsvRecord& header = rows.front();
  const auto tidy =
      std::ranges::count_if(rows, [&](const CsvRecord& row) { return !row.flaw && fits_under(header, row); });
  return {separator, header.fields.front().offset, count_matches(header, expected), header.filled(),
          static_cast<double>(tidy) / static_cast<double>(rows.size())};
}

Dialect find_dialect(std::string_view text, const std::string& name, std::span<const std::string> expected) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  const std::string_view hint = first_line.substr(first_line.starts_with('"') ? 1 : 0);
  if (lower_case(hint.substr(0, 4)) == "sep=" && hint.size() > 4) {
    return try_separator(text, first_line.size(), hint[4], expected);
  }
  const bool is_tsv = lower_case(name).ends_with(".tsv");
  const std::string_view separators = is_tsv ? "\t,;|" : ",;\t|";
  Dialect best = try_separator(text, 0, separators.front(), expected);
  // Nothing but separators is no header, whichever other character might be taken for one.
  if (text.find_first_not_of(",;\t| \n\"") == std::string_view::npos) return {.header_offset = text.size()};
  for (const char separator : separators.substr(1)) {
    const Dialect other = try_separator(text, 0, separator, expected);
    // One column is no evidence against the file's name.
    if (other.merit() > best.merit() && (!is_tsv || other.names > 1)) best = other;
  }
  return best;
}

class DelimitedReader {
 public:
  DelimitedReader(std::string_view text, const Dialect& dialect, Table& table)
      : records_(text, dialect.header_offset, dialect.separator),
        locator_(text),
        separator_(dialect.separator),
        table_(table) {}

  void read(std::span<const std::string> expected) {
    if (!next(header_)) return;
    add_columns(expected);
    for (CsvRecord row; next(row);) add_row(row);
    if (!errors_.empty()) throw Error(Fault::input, std::move(errors_));
    choose_decimal_marks();
  }

 private:
  /// A column whose numbers show no mark takes the separator's usual one, unless other columns speak against it.
  void choose_decimal_marks() {
    const bool any_point = std::ranges::any_of(shown_, &DecimalMarks::point);
    const bool any_comma = std::ranges::any_of(shown_, &DecimalMarks::comma);
    const DecimalMarks usual{separator_ != ';' && (any_point || !any_comma),
                             separator_ == ';' && (any_comma || !any_point)};
    for (std::size_t column = 0; column < shown_.size(); ++column) {
      const auto [point, comma] = shown_[column];
      table_.set_decimal_marks(column, point || comma ? DecimalMarks{!comma, !point} : usual);
    }
  }

  /// After a bad quote, nothing tells where the later rows begin.
  bool next(CsvRecord& record) {
    if (!records_.read(record)) return false;
    if (!record.flaw) return true;
    fail(record.flaw->offset, std::string(record.flaw->message));
    throw Error(Fault::input, std::move(errors_));
  }

  /// A header may repeat if nothing uses its column.
  void add_columns(std::span<const std::string> expected) {
    std::unordered_map<std::string, std::size_t> seen;
    for (std::size_t i = 0; i < header_.fields.size(); ++i) {
      const auto& [name, offset] = header_.fields[i];
      if (name.empty()) continue;
      const auto [earlier, is_new] = seen.try_emplace(folded_name(name), i);
      if (!is_new && std::ranges::count(expected, earlier->first) > 0) {
        fail(offset, fmt::format("the header {} is repeated, in columns {} and {}", in_quotes(name),
                                 earlier->second + 1, i + 1));
      }
      table_.add_column({std::string(trimmed(name)), locator_.place_of(offset).line});
      named_fields_.push_back(i);
    }
    shown_.assign(named_fields_.size(), {false, false});
  }

  void add_row(const CsvRecord& row) {
    const std::size_t start = row.fields.front().offset;
    table_.add_row(locator_.place_of(start).line);
    if (const std::optional<std::size_t> stray = find_headless(row)) return refuse_headless(row, *stray);
    if (!fits_under(header_, row)) return refuse_ragged(row);
    const auto repeats = [&](std::size_t i) { return row.fields[i].text == header_.fields[i].text; };
    if (named_fields_.size() > 1 && std::ranges::all_of(named_fields_, repeats)) {
      return table_.add_flaw({locator_.place_of(start), "this row repeats the header; remove it"});
    }
    for (std::size_t column = 0; column < named_fields_.size(); ++column) {
      const auto& [text, offset] = row.fields[named_fields_[column]];
      const Place& place = locator_.place_of(offset);
      if (text.empty()) continue;
      table_.add_cell(column, {.text = text, .line = place.line, .column = place.column});
      note_decimal_mark(text, shown_[column]);
    }
  }

  std::string separator_name() const { return separator_ == '\t' ? "a tab" : in_quotes({&separator_, 1}); }

  /// The first field that has a value under an empty header.
  std::optional<std::size_t> find_headless(const CsvRecord& row) const {
    for (std::size_t i = 0; i < std::min(row.fields.size(), header_.fields.size()); ++i) {
      if (header_.fields[i].text.empty() && !row.fields[i].text.empty()) return i;
    }
    return std::nullopt;
  }

  void refuse_headless(const CsvRecord& row, std::size_t field) {
    table_.add_flaw({locator_.place_of(row.fields[field].offset),
                     fmt::format("{} is in column {}, which has no header; name the column, or put quotes round a cell "
                                 "that holds {}",
                                 in_quotes(row.fields[field].text), field + 1, separator_name())});
  }

  void refuse_ragged(const CsvRecord& row) {
    const std::size_t named = used_width(header_);
    const bool is_long = row.fields.size() > named;
    const std::size_t cells = is_long ? used_width(row) : row.fields.size();
    const std::string separator = separator_name();
    table_.add_flaw({locator_.place_of(row.fields[is_long ? named : 0].offset),
                     fmt::format("this row has {}, and the header has {} columns; {}", counted(cells, "cell"), named,
                                 is_long ? fmt::format("a cell that holds {} needs quotes", separator)
                                         : fmt::format("an empty cell still needs {} before it", separator))});
  }

  void fail(std::size_t offset, std::string message) {
    errors_.push_back({locator_.place_of(offset), std::move(message)});
    errors_.back().place.file = table_.name();
  }

  CsvReader records_;
  Locator locator_;
  char separator_;
  Table& table_;
  CsvRecord header_;
  std::vector<std::size_t> named_fields_;  ///< For each column.
  std::vector<DecimalMarks> shown_;        ///< For each column, the marks that its numbers show to be decimal.
  std::vector<Diagnostic> errors_;
};

}  // namespace

void read_delimited(std::string_view text, std::span<const std::string_view> expected, Table& table) {
  std::vector<std::string> folded;
  for (const std::string_view each : expected) folded.push_back(folded_name(each));
  DelimitedReader(text, find_dialect(text, table.name(), folded), table).read(folded);
}

}  // namespace offstage::data

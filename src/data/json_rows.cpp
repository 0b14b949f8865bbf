#include "data/json_rows.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/spelling.hpp"
#include "data/datum.hpp"
#include "data/records.hpp"
#include "spec/json.hpp"

namespace offstage::data {
namespace {

/// With each number as it was written.
void append_json(std::string& json, const Datum& datum) {
  if (!datum.has_parts()) {
    const bool is_literal = datum.kind == Datum::Kind::number || datum.kind == Datum::Kind::boolean;
    json += is_literal ? datum.text : spec::write_json(datum.to_value(0));
    return;
  }
  const bool is_object = datum.kind == Datum::Kind::object;
  json += is_object ? '{' : '[';
  for (std::size_t i = 0; i < datum.items.size(); ++i) {
    if (i > 0) json += ',';
    if (is_object) json += spec::write_json(datum.keys[i]) + ':';
    append_json(json, datum.items[i]);
  }
  json += is_object ? '}' : ']';
}

class JsonRowReader {
 public:
  JsonRowReader(std::string_view text, Table& table) : text_(text), locator_(text), table_(table) {}

  void read() { is_json_lines() ? read_lines() : read_list(); }

 private:
  bool is_json_lines() const {
    const std::string_view start = trimmed(text_);
    const std::string_view first_line = trimmed(start.substr(0, start.find('\n')));
    const std::string name = lower_case(table_.name());
    if (name.ends_with(".jsonl") || name.ends_with(".ndjson")) return !start.starts_with('[');
    return first_line.starts_with('{') && first_line.ends_with('}');
  }

  void read_list() {
    const spec::Document document = spec::parse_json(as_bytes(text_), table_.name());
    const spec::Value& root = document.root;
    if (!root.is_array()) {
      const Place& place = locator_.place_of(root.offset());
      throw bad_input("expected a list of objects, one for each row, not {}", root.describe())
          .at({table_.name(), place.line, place.column});
    }
    for (const spec::Value& row : root.items()) add_row(row, document, 0);
  }

  void read_lines() {
    for (std::size_t start = 0; start < text_.size();) {
      const std::string_view line = text_.substr(start, text_.find('\n', start) - start);
      if (!trimmed(line).empty() && !trimmed(line).starts_with("//")) read_line(line, start);
      start += line.size() + 1;
    }
  }

  void read_line(std::string_view line, std::size_t start) {
    try {
      const spec::Document document = spec::parse_json(as_bytes(line), table_.name());
      add_row(document.root, document, start);
    } catch (const Error& error) {
      const int number = locator_.place_of(start).line;
      table_.add_row(number);
      for (Diagnostic diagnostic : error.diagnostics()) {
        diagnostic.place.line = number;
        table_.add_flaw(std::move(diagnostic));
      }
    }
  }

  /// `document` begins at `start` in the table's text.
  void add_row(const spec::Value& row, const spec::Document& document, std::size_t start) {
    const int line = locator_.place_of(start + row.offset()).line;
    table_.add_row(line);
    if (!row.is_object()) return fail(start + row.offset(), "expected an object for a row, not " + row.describe());
    for (const spec::Member& member : row.members()) {
      const auto [known, is_new] = keys_.try_emplace(folded_name(member.key), Key{keys_.size()});
      if (is_new) table_.add_column({member.key, line});
      if (std::exchange(known->second.latest_row, table_.row_count()) == table_.row_count()) {
        fail(start + member.offset, fmt::format("the key {} is repeated", in_quotes(member.key)));
      }
      std::string json;
      if (!member.value.is_string() && !member.value.is_null()) append_json(json, Datum::of(member.value, document));
      const Place& place = locator_.place_of(start + member.value.offset());
      const std::string& text = member.value.is_string() ? member.value.string() : json;
      table_.add_cell(known->second.column, {text, !json.empty(), place.line, place.column});
    }
    table_.sort_row();
  }

  void fail(std::size_t offset, std::string message) {
    table_.add_flaw({locator_.place_of(offset), std::move(message)});
  }

  struct Key {
    std::size_t column = 0;
    std::size_t latest_row = 0;
  };

  std::string_view text_;
  Locator locator_;
  Table& table_;
  std::unordered_map<std::string, Key> keys_;
};

}  // namespace

bool holds_json(std::string_view text, const std::string& name) {
  text = trimmed(text);
  if (text.empty()) return false;
  const std::string_view inside = trimmed(text.substr(1));
  if (text.starts_with('[') && (inside.starts_with('{') || inside == "]")) return true;
  if (text.starts_with('{') && inside.starts_with('"')) return true;
  const std::string lowered = lower_case(name);
  return lowered.ends_with(".json") || lowered.ends_with(".jsonl") || lowered.ends_with(".ndjson");
}

void read_json_rows(std::string_view text, Table& table) { JsonRowReader(text, table).read(); }

}  // namespace offstage::data

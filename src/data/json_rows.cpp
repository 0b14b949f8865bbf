#include "data/json_rows.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "base/strings/spelling.hpp"
#include "data/datum.hpp"
#include "data/locator.hpp"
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

/// A JSON pointer writes `~` as `~0`, and `/` as `~1`.
std::string unescaped_step(std::string_view step) {
  std::string key;
  while (!step.empty()) {
    const bool is_escape = step.starts_with("~0") || step.starts_with("~1");
    key += step.starts_with("~1") ? '/' : step.front();
    step.remove_prefix(is_escape ? 2 : 1);
  }
  return key;
}

const spec::Value* part_of(const spec::Value& value, std::string_view key) {
  if (!value.is_array()) return value.find(key);
  std::size_t index = value.items().size();
  const char* const end = std::from_chars(key.data(), key.data() + key.size(), index).ptr;
  return end == key.data() + key.size() && index < value.items().size() ? &value.items()[index] : nullptr;
}

class JsonRowReader {
 public:
  JsonRowReader(std::string_view text, Table& table) : text_(text), locator_(text), table_(table) {}

  void read(std::string_view pointer) { pointer.empty() && is_json_lines() ? read_lines() : read_list(pointer); }

 private:
  bool is_json_lines() const {
    const std::string_view start = trimmed(text_);
    const std::string_view first_line = trimmed(start.substr(0, start.find('\n')));
    const std::string name = lower_case(table_.name());
    if (name.ends_with(".jsonl") || name.ends_with(".ndjson")) return !start.starts_with('[');
    return first_line.starts_with('{') && first_line.ends_with('}');
  }

  void read_list(std::string_view pointer) {
    const spec::Document document = spec::parse_json(as_bytes(text_), table_.name());
    const spec::Value& list = follow(document.root, pointer);
    if (!list.is_array()) {
      const auto members = list.members();
      const auto inner = std::ranges::find_if(members, [](const spec::Member& each) { return each.value.is_array(); });
      const std::string advice = inner == members.end() ? ""
                                                        : fmt::format("; to take one inside, write {}#{}/{}",
                                                                      table_.name(), pointer, inner->key);
      throw refusal(list,
                    fmt::format("expected a list of objects, one for each row, not {}{}", list.describe(), advice));
    }
    table_.number_rows();
    for (const spec::Value& row : list.items()) add_row(row, document, 0);
  }

  const spec::Value& follow(const spec::Value& root, std::string_view pointer) {
    const spec::Value* value = &root;
    for (std::size_t at = 0; at < pointer.size();) {
      const std::size_t end = std::min(pointer.find('/', at + 1), pointer.size());
      const std::string key = unescaped_step(pointer.substr(at + 1, end - at - 1));
      const spec::Value* const inner = part_of(*value, key);
      if (inner == nullptr) {
        std::vector<std::string_view> keys;
        for (const spec::Member& member : value->members()) keys.emplace_back(member.key);
        throw refusal(*value, fmt::format("#{} leads nowhere: there is no {} here{}", pointer, in_quotes(key),
                                          spelling_hint(key, keys)));
      }
      value = inner;
      at = end;
    }
    return *value;
  }

  Error refusal(const spec::Value& value, const std::string& message) {
    const Place& place = locator_.place_of(value.offset());
    return bad_input("{}", message).at({table_.name(), place.line, place.column});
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

void read_json_rows(std::string_view text, std::string_view pointer, Table& table) {
  JsonRowReader(text, table).read(pointer);
}

}  // namespace offstage::data

#include "data/yaml.hpp"

#include <yaml.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "base/system/shared_library.hpp"
#include "data/convert.hpp"
#include "data/locator.hpp"
#include "spec/json.hpp"

// NOLINTBEGIN(cppcoreguidelines-pro-type-union-access): libyaml's events are unions.
namespace offstage::data {
namespace {

struct LibYaml {
  SharedLibrary library{"libyaml-0.so.2", "libyaml-0-2"};
  OFFSTAGE_IMPORT(yaml_parser_initialize);
  OFFSTAGE_IMPORT(yaml_parser_set_input_string);
  OFFSTAGE_IMPORT(yaml_parser_parse);
  OFFSTAGE_IMPORT(yaml_parser_delete);
  OFFSTAGE_IMPORT(yaml_event_delete);
};

const LibYaml& libyaml() {
  static const LibYaml functions;
  return functions;
}

std::string_view yaml_text(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

/// Aliases share a node, so that nothing is expanded before it is known to be within the limits.
struct YamlNode {
  Datum::Kind kind = Datum::Kind::string;
  std::string text;
  std::vector<const YamlNode*> keys;
  std::vector<const YamlNode*> items;
  Place place;
  /// With its aliases expanded.
  std::int64_t values = 1;
  std::size_t bytes = 0;
  int depth = 0;
};

void append_yaml_as_json(std::string& json, const YamlNode& node) {
  if (node.depth == 0) {
    const bool is_text = node.kind == Datum::Kind::string;
    json += is_text ? spec::write_json(node.text) : node.kind == Datum::Kind::null ? "null" : node.text;
    return;
  }
  json += node.kind == Datum::Kind::object ? '{' : '[';
  for (std::size_t i = 0; i < node.items.size(); ++i) {
    if (i > 0) json += ',';
    if (node.kind == Datum::Kind::object) json += spec::write_json(node.keys[i]->text) + ':';
    append_yaml_as_json(json, *node.items[i]);
  }
  json += node.kind == Datum::Kind::object ? '}' : ']';
}

class YamlParser {
 public:
  YamlParser(std::string_view text, int first_line) : text_(text), first_line_(first_line) {
    if (libyaml().yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    libyaml().yaml_parser_set_input_string(&parser_, as_bytes(text).data(), text.size());
  }
  YamlParser(const YamlParser&) = delete;
  YamlParser& operator=(const YamlParser&) = delete;
  ~YamlParser() {
    libyaml().yaml_event_delete(&event_);
    libyaml().yaml_parser_delete(&parser_);
  }

  /// Null if there is no document.
  const YamlNode* read() {
    advance();
    if (advance() == YAML_STREAM_END_EVENT) return nullptr;
    advance();
    const YamlNode& root = read_node(0);
    advance();
    if (advance() != YAML_STREAM_END_EVENT) throw bad_input("a second YAML document starts here").at(here());
    return &root;
  }

 private:
  Place place_of(const yaml_mark_t& mark) const {
    return {.line = first_line_ + static_cast<int>(mark.line), .column = static_cast<int>(mark.column) + 1};
  }
  Place here() const { return place_of(event_.start_mark); }

  yaml_event_type_t advance() {
    libyaml().yaml_event_delete(&event_);
    if (libyaml().yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    Place place = place_of(parser_.problem_mark);
    if (parser_.error == YAML_READER_ERROR) {
      place = Locator(text_).place_of(parser_.problem_offset);
      place.line += first_line_ - 1;
    }
    throw bad_input("not valid YAML: {}; indent with spaces, and put a value with \": \" or a leading symbol in quotes",
                    parser_.problem)
        .at(place);
  }

  /// The one that the current event starts.
  const YamlNode& read_node(int level) {
    if (event_.type == YAML_ALIAS_EVENT) return read_alias(level);
    YamlNode& node = nodes_.emplace_back(YamlNode{.place = here()});
    const std::int64_t values_before = values_;
    const std::size_t bytes_before = bytes_;
    std::string anchor;
    if (event_.type == YAML_SCALAR_EVENT) {
      anchor = yaml_text(event_.data.scalar.anchor);
      read_scalar(node);
      count(1, node.text.size(), level);
    } else {
      const bool is_list = event_.type == YAML_SEQUENCE_START_EVENT;
      anchor = yaml_text(is_list ? event_.data.sequence_start.anchor : event_.data.mapping_start.anchor);
      count(1, 0, level + 1);
      is_list ? read_list(node, level + 1) : read_mapping(node, level + 1);
      for (const YamlNode* item : node.items) node.depth = std::max(node.depth, item->depth);
      ++node.depth;
    }
    node.values = values_ - values_before;
    node.bytes = bytes_ - bytes_before;
    if (!anchor.empty()) anchors_[anchor] = &node;
    return node;
  }

  const YamlNode& read_alias(int level) {
    const std::string name(yaml_text(event_.data.alias.anchor));
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      throw bad_input("the alias {} names no anchor that ends before it; put text that starts with * in quotes",
                      in_quotes('*' + name))
          .at(here());
    }
    count(found->second->values, found->second->bytes, level + found->second->depth);
    return *found->second;
  }

  void read_scalar(YamlNode& node) const {
    const auto& scalar = event_.data.scalar;
    node.text = as_text(ByteView(scalar.value, scalar.length));
    const std::string_view tag = yaml_text(scalar.tag);
    if (!tag.empty() && !tag.starts_with("tag:yaml.org,")) {
      throw bad_input("{} is an unknown tag; put text that starts with ! in quotes", in_quotes(tag)).at(here());
    }
    if (scalar.style == YAML_LITERAL_SCALAR_STYLE || scalar.style == YAML_FOLDED_SCALAR_STYLE) {
      node.text.erase(node.text.find_last_not_of('\n') + 1);  // It would be drawn as an empty line.
    } else if (scalar.style == YAML_PLAIN_SCALAR_STYLE && tag != YAML_STR_TAG) {
      const std::string& text = node.text;
      const bool is_null = text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL";
      node.kind = is_null ? Datum::Kind::null : guessed(text).kind;
    }
  }

  void read_list(YamlNode& node, int level) {
    node.kind = Datum::Kind::array;
    while (advance() != YAML_SEQUENCE_END_EVENT) node.items.push_back(&read_node(level));
  }

  void read_mapping(YamlNode& node, int level) {
    node.kind = Datum::Kind::object;
    std::set<std::string_view> names;
    const auto add = [&](const YamlNode* key, const YamlNode* value) {
      if (!names.insert(key->text).second) return false;
      node.keys.push_back(key);
      node.items.push_back(value);
      return true;
    };
    std::vector<const YamlNode*> merged;
    while (advance() != YAML_MAPPING_END_EVENT) {
      const YamlNode& key = read_node(level);
      if (key.depth > 0) throw bad_input("a key must be text; put a value that has braces in quotes").at(key.place);
      advance();
      const YamlNode& value = read_node(level);
      if (key.text != "<<") {
        if (!add(&key, &value)) throw bad_input("the key {} is repeated", in_quotes(key.text)).at(key.place);
      } else if (value.kind == Datum::Kind::array) {
        merged.insert(merged.end(), value.items.begin(), value.items.end());
      } else {
        merged.push_back(&value);
      }
    }
    for (const YamlNode* other : merged) {
      if (other->kind != Datum::Kind::object) throw bad_input("<< takes a mapping, or a list of them").at(other->place);
      for (std::size_t i = 0; i < other->keys.size(); ++i) add(other->keys[i], other->items[i]);
    }
  }

  void count(std::int64_t values, std::size_t bytes, int level) {
    values_ += values;
    bytes_ += bytes;
    const auto over = [&](std::string_view what, auto limit) {
      return bad_input("with its aliases expanded, the front matter is over the limit of {} {}", limit, what)
          .at(here());
    };
    if (level > limits::nesting) throw over("levels of nesting", limits::nesting);
    if (values_ > limits::front_matter_values) throw over("values", limits::front_matter_values);
    if (bytes_ > limits::front_matter_bytes) throw over("bytes", limits::front_matter_bytes);
  }

  std::string_view text_;
  int first_line_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::deque<YamlNode> nodes_;
  std::map<std::string, const YamlNode*> anchors_;
  std::int64_t values_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

std::vector<YamlEntry> parse_yaml(std::string_view text, int first_line) {
  if (text.empty()) return {};
  YamlParser parser(text, first_line);
  const YamlNode* const root = parser.read();
  if (root == nullptr || root->kind == Datum::Kind::null) return {};
  if (root->kind != Datum::Kind::object) {
    throw bad_input("expected keys and values, such as \"title: Hello\", with a space after the colon").at(root->place);
  }
  std::vector<YamlEntry> entries;
  for (std::size_t i = 0; i < root->items.size(); ++i) {
    const YamlNode& value = *root->items[i];
    YamlEntry entry{root->keys[i]->text, "", value.depth > 0, value.place.line, value.place.column};
    if (entry.is_json) {
      append_yaml_as_json(entry.text, value);
    } else if (value.kind != Datum::Kind::null) {
      entry.text = value.text;
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace offstage::data
// NOLINTEND(cppcoreguidelines-pro-type-union-access)

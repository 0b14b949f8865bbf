#include "golden/record/record.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "image/codec/deflate/deflate.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/signature.hpp"
#include "image/codec/unwrap.hpp"
#include "spec/json.hpp"

namespace offstage::golden {
namespace {

using spec::Value;

constexpr std::array<std::string_view, 6> kind_names{"file", "font", "frame", "texture", "key", "layer"};

Value uses_json(const Uses& uses) { return Value::array({uses.begin(), uses.end()}); }

void require(bool is_sound) {
  if (!is_sound) throw bad_input("the record is damaged");
}

const Value& member(const Value& object, std::string_view key) {
  require(object.find(key) != nullptr);
  return *object.find(key);
}

std::span<const Value> list_in(const Value& value, std::size_t fewest = 0) {
  require(value.is_array() && value.items().size() >= fewest);
  return value.items();
}

const std::string& text_in(const Value& value) {
  require(value.is_string());
  return value.string();
}

std::size_t number_in(const Value& value, std::size_t end) {
  require(value.is_number() && value.number() >= 0 && value.number() < static_cast<double>(end));
  return static_cast<std::size_t>(value.number());
}

Fingerprint fingerprint_in(std::string_view hex) {
  Fingerprint fingerprint = 0;
  std::from_chars(hex.data(), hex.data() + hex.size(), fingerprint, 16);
  require(hex == hex_of(fingerprint));
  return fingerprint;
}

Uses uses_in(const Value& list, std::size_t end) {
  Uses uses;
  for (const Value& place : list_in(list)) uses.push_back(number_in(place, end));
  return uses;
}

Ingredient ingredient_in(const Value& value, const Record& record) {
  const std::span<const Value> fields = list_in(value, 4);
  const auto* const kind = std::ranges::find(kind_names, text_in(fields[0]));
  require(kind != kind_names.end());
  return {static_cast<Ingredient::Kind>(kind - kind_names.begin()), text_in(fields[1]),
          fingerprint_in(text_in(fields[2])), uses_in(fields[3], record.ingredients.size()),
          record.version > 1 && fields.size() > 4 ? fields[4] : Value()};
}

RecordedVariable variable_in(const Value& value) {
  constexpr std::size_t digits = 8;
  const std::span<const Value> fields = list_in(value, 3);
  RecordedVariable variable{text_in(fields[0]), fields[1]};
  const std::string_view items = text_in(fields[2]);
  for (std::size_t at = 0; at < items.size(); at += digits)
    variable.items.push_back(fingerprint_in(items.substr(at, digits)));
  return variable;
}

/// What version 2 adds. A line is counted from the node before.
void add_details(std::span<const Value> fields, const Record& record, RecordedNode& node) {
  constexpr double last_line = limits::file_bytes;
  require(fields.size() >= 5 && (fields[0].is_object() || fields[0].is_null()) && fields[1].is_number());
  const double line = fields[1].number() + (record.nodes.empty() ? 0 : record.nodes.back().line);
  require(line >= 0 && line <= last_line);
  node.keys = fields[0];
  node.line = static_cast<int>(line);
  node.reads = uses_in(fields[2], record.variables.size());
  node.item = text_in(fields[3]);
  node.included_file = text_in(fields[4]);
}

RecordedNode node_in(const Value& value, const Record& record) {
  const std::span<const Value> fields = list_in(value, 7);
  const auto bound = [&](std::size_t i) {
    return static_cast<int>(number_in(list_in(fields[5], 4)[i], limits::side + 1));
  };
  // A node's name grows with its depth. No scene comes near this one.
  number_in(fields[0], std::size_t{2} * limits::nesting);
  RecordedNode node{.depth = number_in(fields[0], record.nodes.empty() ? 1 : record.nodes.back().depth + 2),
                    .under = text_in(fields[1]),
                    .id = text_in(fields[3]),
                    .type = text_in(fields[2]),
                    .bounds = {bound(0), bound(1), bound(2), bound(3)},
                    .uses = uses_in(fields[6], record.ingredients.size())};
  if (record.version > 1) add_details(fields.subspan(7), record, node);
  const bool follows_from_keys = node.keys.is_object() && text_in(fields[4]).empty();
  node.fingerprint = follows_from_keys ? fingerprint_of(spelling_of(node.keys)) : fingerprint_in(text_in(fields[4]));
  return node;
}

Record record_in(const Value& root, std::uint8_t version) {
  Record record{text_in(member(root, "input")), text_in(member(root, "program")), text_in(member(root, "driver"))};
  record.version = version;
  if (const Value* const variables = root.find("variables")) {
    for (const Value& each : list_in(*variables)) record.variables.push_back(variable_in(each));
    record.reads = uses_in(member(root, "reads"), record.variables.size());
  }
  if (const Value* const key = root.find("key")) record.key = text_in(*key);
  for (const Value& each : list_in(member(root, "ingredients")))
    record.ingredients.push_back(ingredient_in(each, record));
  record.uses = uses_in(member(root, "uses"), record.ingredients.size());
  for (const Value& each : list_in(member(root, "nodes"))) record.nodes.push_back(node_in(each, record));
  if (const Value* const source = root.find("source")) record.source = text_in(*source);
  if (const Value* const libraries = root.find("libraries")) {
    require(libraries->is_object());
    for (const spec::Member& each : libraries->members()) record.libraries.emplace(each.key, text_in(each.value));
  }
  return record;
}

FoundRecord read_chunk(ByteView data) {
  if (!data.empty() && data.front() > Record::format_version) {
    return {.has_chunk = true,
            .why_not = fmt::format("the golden's record is in format version {}, and this offstage reads version {}",
                                   data.front(), Record::format_version)};
  }
  try {
    require(!data.empty() && data.front() > 0);
    return {true, record_in(spec::parse_json(image::unwrap(data.subspan(1)), "").root, data.front())};
  } catch (const Error&) {
    return {.has_chunk = true, .why_not = "the golden's record is damaged"};
  }
}

Value node_json(const RecordedNode& node, int line_before) {
  const bool follows_from_keys = node.keys.is_object() && fingerprint_of(spelling_of(node.keys)) == node.fingerprint;
  const PixelRect& bounds = node.bounds;
  return Value::array({node.depth, node.under, node.type, node.id, follows_from_keys ? "" : hex_of(node.fingerprint),
                       Value::array({bounds.x, bounds.y, bounds.width, bounds.height}), uses_json(node.uses), node.keys,
                       node.line - line_before, uses_json(node.reads), node.item, node.included_file});
}

Value variable_json(const RecordedVariable& variable) {
  std::string items;
  for (const Fingerprint item : variable.items) items += hex_of(item);
  return Value::array({variable.name, variable.value, items});
}

}  // namespace

std::string text_of(const Record& record) {
  Value ingredients = Value::array();
  for (const Ingredient& each : record.ingredients) {
    Value fields = Value::array({kind_names.at(static_cast<std::size_t>(each.kind)), each.name,
                                 hex_of(each.fingerprint), uses_json(each.sources)});
    if (!each.value.is_null()) fields.push(each.value);
    ingredients.push(std::move(fields));
  }
  Value nodes = Value::array();
  for (int line = 0; const RecordedNode& node : record.nodes)
    nodes.push(node_json(node, std::exchange(line, node.line)));
  Value root = Value::object({{"input", record.input}, {"program", record.program}, {"driver", record.driver}});
  root.set("ingredients", std::move(ingredients)).set("uses", uses_json(record.uses)).set("nodes", std::move(nodes));
  Value variables = Value::array();
  for (const RecordedVariable& each : record.variables) variables.push(variable_json(each));
  if (!record.variables.empty()) root.set("variables", std::move(variables)).set("reads", uses_json(record.reads));
  if (!record.key.empty()) root.set("key", record.key);
  if (!record.source.empty()) root.set("source", record.source);
  Value libraries = Value::object();
  for (const auto& [name, release] : record.libraries) libraries.set(name, release);
  if (!record.libraries.empty()) root.set("libraries", std::move(libraries));
  return spec::write_json(root);
}

Bytes with_record(ByteView png, const Record& record) {
  const std::string text = text_of(record);
  const Bytes deflated = image::deflated(as_bytes(text), image::Effort::moderate);
  Bytes data(1 + deflated.size(), Record::format_version);
  std::ranges::copy(deflated, data.begin() + 1);

  Bytes file;
  image::append_png_signature(file);
  for (const image::PngChunk& chunk : image::read_png_chunks(png)) {
    if (chunk.type == "IEND") image::append_png_chunk(file, {image::png_record_chunk, data});
    if (chunk.type != image::png_record_chunk) image::append_png_chunk(file, chunk);
  }
  return file;
}

FoundRecord find_record(ByteView file) {
  if (image::is_png(file)) {
    for (const image::PngChunk& chunk : image::read_png_chunks(file)) {
      if (chunk.type == image::png_record_chunk) return read_chunk(chunk.data);
    }
  }
  return {.why_not = "the golden has no record"};
}

}  // namespace offstage::golden

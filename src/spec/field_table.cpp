#include "spec/field_table.hpp"

#include <algorithm>

#include "base/strings/spelling.hpp"
#include "spec/json.hpp"
#include "spec/typed_object.hpp"

namespace offstage::spec {
namespace {

bool holds_name(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::vector<std::string_view> keys_of(std::span<const Target> targets, std::span<const std::string_view> others = {}) {
  std::vector<std::string_view> keys;
  for (const Target& target : targets) {
    for (const Field& field : target.table->fields()) keys.push_back(field.name);
  }
  for (const std::string_view key : others) {
    if (!holds_name(keys, key)) keys.push_back(key);
  }
  return keys;
}

/// Words of drawing that are a letter or two from a key, and mean something else.
bool has_own_meaning(std::string_view word) {
  static constexpr auto words = std::to_array<std::string_view>(
      {"strike", "stroke", "style",  "state",  "shade",  "shape",  "space", "slice", "side",  "line",  "link",
       "flip",   "flow",   "glow",   "grow",   "clip",   "crop",   "mark",  "mask",  "hint",  "tint",  "warp",
       "wrap",   "weight", "height", "margin", "origin", "border", "order", "label", "level", "title", "tile",
       "time",   "file",   "fill",   "bend",   "blend",  "bold",   "cap",   "gap",   "map",   "case",  "ease"});
  return holds_name(words, word);
}

/// The keys that were likely meant: by what other formats call them, or else by spelling. A word that is spelt right
/// can only be short for a key, or its plural.
std::vector<std::string_view> keys_meant_by(std::string_view word, std::span<const std::string_view> keys,
                                            bool is_other_types) {
  static constexpr auto other_words =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"x", "position"},
                                                                    {"y", "position"},
                                                                    {"left", "position"},
                                                                    {"top", "position"},
                                                                    {"width", "size"},
                                                                    {"height", "size"},
                                                                    {"w", "size"},
                                                                    {"h", "size"},
                                                                    {"r", "radius"},
                                                                    {"alpha", "opacity"},
                                                                    {"angle", "rotation"},
                                                                    {"z_index", "z"},
                                                                    {"name", "id"},
                                                                    {"color", "fill"},
                                                                    {"color", "tint"},
                                                                    {"src", "image"},
                                                                    {"file", "image"},
                                                                    {"radius", "sigma"},
                                                                    {"blur", "sigma"},
                                                                    {"filters", "passes"},
                                                                    {"children", "nodes"},
                                                                    {"nodes", "children"},
                                                                    {"for", "each"},
                                                                    {"foreach", "each"},
                                                                    {"for_each", "each"},
                                                                    {"repeat", "each"},
                                                                    {"when", "if"},
                                                                    {"fill", "color"},
                                                                    {"min_width", "min_size"},
                                                                    {"min_height", "min_size"},
                                                                    {"max_width", "max_size"},
                                                                    {"max_height", "max_size"},
                                                                    {"text_decoration", "underline"}});
  for (const auto& [other, key] : other_words) {
    if (other == word && holds_name(keys, key)) return {key};
  }
  std::vector<std::string_view> nearest = nearest_names(word, keys);
  if (is_other_types) {
    std::erase_if(nearest, [&](std::string_view key) {
      return std::string(key) + 's' != word && std::string(word) + 's' != key;
    });
  } else if (has_own_meaning(word)) {
    std::erase_if(nearest, [&](std::string_view key) { return !key.starts_with(word) && !key.ends_with(word); });
  }
  return nearest;
}

/// The end of a message about an unknown key.
std::string listing_of(std::span<const std::string_view> keys) {
  constexpr std::size_t max_listed = 12;
  if (keys.size() <= max_listed) return keys.empty() ? "" : "; the keys here include " + alternatives(keys);
  return fmt::format("; the keys here include {}, and \"offstage schema --format markdown\" lists them all",
                     alternatives(keys.first(max_listed / 2)));
}

/// `an object with "color"`
std::string object_in_words(const AnyTable& table) {
  std::string words;
  for (const Field& field : table.fields()) {
    if (field.required) words += (words.empty() ? " with " : " and ") + in_quotes(field.name);
  }
  return "an object" + words;
}

bool read_member(Reader& reader, const Member& member, std::span<const Target> targets) {
  for (const Target& target : targets) {
    for (const Field& field : target.table->fields()) {
      if (field.name != member.key) continue;
      const Reader::Scope scope(reader, reader.seed().with(field.name));
      field.read(reader, member.value, field.range, field.member_of(target.object));
      return true;
    }
  }
  return false;
}

}  // namespace

void* Field::member_of(void* owner) const {
  for (const Step step : path) owner = step(owner);
  return owner;
}

AnyTable::AnyTable(std::string_view heading, std::string_view help, std::shared_ptr<void> (*make_defaults)())
    : heading_(heading), help_(help), make_defaults_(make_defaults) {}

void AnyTable::add(const std::vector<Field>& fields) { fields_.insert(fields_.end(), fields.begin(), fields.end()); }

Value AnyTable::describe(Schema& schema, int level, std::span<const std::string_view> other_keys) const {
  const std::shared_ptr<void> defaults = make_defaults_();
  Value properties = Value::object();
  Value required = Value::array();
  schema.add_section(level, std::string(heading_), [&] {
    std::string text = fmt::format("{}\n", help_);
    if (!fields_.empty()) text += "\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n";
    for (const Field& field : fields_) {
      const Form form = field.form(schema, field.range);
      const Value fallback = field.required ? Value() : field.write(field.member_of(defaults.get()));
      // Beside a $ref, other keywords count for nothing.
      Value property = Value::object({{"description", field.help}, {"allOf", Value::array({form.schema})}});
      if (!fallback.is_null()) property.set("default", fallback);
      properties.set(field.name, std::move(property));
      if (field.required) required.push(field.name);
      std::string shown = field.required ? "required" : "";
      if (!fallback.is_null()) shown = fmt::format("`{}`", write_json(fallback));
      text += fmt::format("| `{}` | {} | {} | {} |\n", field.name, form.words, shown, field.help);
    }
    return text;
  });
  for (const std::string_view key : other_keys) properties.set(key, true);
  return Value::object({{"description", help_},
                        {"type", "object"},
                        {"properties", properties},
                        {"required", required},
                        {"additionalProperties", false}});
}

Form AnyTable::form(Schema& schema) const {
  return {schema.define(std::string(heading_), [&] { return describe(schema, 2); }), link_to(heading_)};
}

bool read_object(Reader& reader, const Value& value, std::span<const Target> targets,
                 std::span<const std::string_view> skipped) {
  return read_typed_object(reader, value, targets, skipped, nullptr);
}

bool read_typed_object(Reader& reader, const Value& value, std::span<const Target> targets,
                       std::span<const std::string_view> skipped, const TypesWithKey& types_with) {
  if (!value.is_object()) {
    reader.fail_expecting(value, object_in_words(*targets.front().table));
    return false;
  }
  std::vector<std::string_view> misspelt;
  for (const Member& member : value.members()) {
    if (holds_name(skipped, member.key) || read_member(reader, member, targets)) continue;
    const std::vector<std::string_view> types = types_with ? types_with(member.key) : std::vector<std::string_view>();
    const std::vector<std::string_view> nearest = keys_meant_by(member.key, keys_of(targets, skipped), !types.empty());
    misspelt.insert(misspelt.end(), nearest.begin(), nearest.end());
    const std::string advice = !nearest.empty() ? "; did you mean " + alternatives(nearest) + "?"
                               : !types.empty() ? "; it belongs to the type " + alternatives(types)
                                                : listing_of(keys_of(targets.first(1)));
    reader.fail_at(member.offset, "unknown key" + advice);
  }
  for (const Target& target : targets) {
    for (const Field& field : target.table->fields()) {
      if (field.required && value.find(field.name) == nullptr && !holds_name(misspelt, field.name)) {
        reader.fail(value, "\"{}\" is required", field.name);
      }
    }
  }
  return true;
}

void refuse_type(Reader& reader, const Value& value, std::span<const std::string_view> names) {
  if (const Value* type = value.find("type")) {
    read_choice(reader, *type, names);
  } else if (value.is_object()) {
    reader.fail(value, "\"type\" is required: {}", alternatives(names));
  } else {
    reader.fail_expecting(value, "an object with a \"type\"");
  }
}

Form kinds_form(Schema& schema, const AnyTable& common, std::span<const NamedTable> kinds) {
  const auto describe_all = [&] {
    std::vector<std::string_view> common_keys{"type"};
    for (const Field& field : common.fields()) common_keys.push_back(field.name);
    Value shared = common.describe(schema, 2);
    shared.set("additionalProperties", true);

    std::vector<std::string_view> types;
    Value cases = Value::array({std::move(shared)});
    for (const auto& [name, table] : kinds) {
      types.push_back(name);
      const Value chosen = Value::object({{"properties", Value::object({{"type", Value::object({{"const", name}})}})}});
      cases.push(Value::object({{"if", chosen}, {"then", table->describe(schema, 2, common_keys)}}));
    }
    return Value::object({{"required", Value::array({"type"})},
                          {"properties", Value::object({{"type", choice_form(types).schema}})},
                          {"allOf", cases}});
  };
  return {schema.define(std::string(common.heading()), describe_all), link_to(common.heading())};
}

}  // namespace offstage::spec

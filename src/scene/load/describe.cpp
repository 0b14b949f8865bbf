#include "scene/load/describe.hpp"

#include <array>

#include "scene/load/scene_file.hpp"
#include "spec/with_parts.hpp"

namespace offstage::scene {
namespace {

using spec::Member;
using spec::Value;
using spec::with_parts;

/// The keys of a node that binding settles, so that the SceneReader never meets them.
struct Directives {
  spec::Unread needed;
  spec::Unread barred;
  spec::Unread each;
  NamedValues params;

  static const spec::FieldTable<Directives>& table() {
    using spec::field;
    static const spec::FieldTable<Directives> table(
        "Placeholders",
        "`{{name}}` in a string stands for one of the scene's [variables](variables.md), or an "
        "[expression](expressions.md), and `{{{{` for a plain `{{`. "
        "A string that is only a placeholder takes the value's type, so it can stand for any value but a node. Every "
        "node also takes these keys, and a span takes the first three.",
        {field<&Directives::needed>("if", "Drops the node, files and all, when the value is false, 0 or empty"),
         field<&Directives::barred>("unless", "The opposite of `if`"),
         field<&Directives::each>("each",
                                  "Repeats the node for a list or an object, with `{{item}}` and `{{index}}`, from 0"),
         field<&Directives::params>("params",
                                    "At the root of a definition: [names and defaults](shared-parts.md#parameters), "
                                    "which a `use` sets through `with`")});
    return table;
  }
};

Value reference_to(std::string_view name) { return Value::object({{"$ref", fmt::format("#/definitions/{}", name)}}); }

Value with_placeholders(const Value& schema);

/// The schema of a value that a placeholder may stand for.
Value or_placeholder(std::string_view /*key*/, const Value& schema) {
  const Value* reference = schema.find("$ref");
  if (!schema.is_object() || (reference != nullptr && reference->string().ends_with("/node"))) return schema;
  Value either = Value::object();
  Value rest = Value::object();
  for (const auto& [key, value, offset] : schema.members()) {
    (key == "description" || key == "default" ? either : rest).set(key, value);
  }
  return either.set("anyOf", Value::array({with_placeholders(rest), reference_to("placeholder")}));
}

/// The same schema, with placeholders allowed for all the parts of what it describes.
Value with_placeholders(const Value& schema) {
  return with_parts(schema, [](std::string_view key, const Value& part) {
    if (key == "properties" || (key == "items" && part.is_array())) return with_parts(part, or_placeholder);
    if (key == "items" || key == "additionalProperties") return or_placeholder(key, part);
    return key == "if" || key == "default" ? part : with_placeholders(part);
  });
}

/// Each kind of node lists all the keys that it takes.
Value with_directives(const Value& schema, const Value& directives) {
  return with_parts(schema, [&](std::string_view key, const Value& part) {
    if (key != "properties") return key == "if" ? part : with_directives(part, directives);
    Value properties = part;
    const bool is_kind = schema.find("allOf") == nullptr;
    for (const Member& member : directives.members()) properties.set(member.key, is_kind ? true : member.value);
    return properties;
  });
}

/// Whatever takes both keys of one of these pairs needs at least one of them.
Value with_needed_pairs(const Value& schema) {
  constexpr std::array<std::array<std::string_view, 2>, 5> pairs{
      {{"fill", "stroke"}, {"to", "by"}, {"spacing", "steps"}, {"text", "spans"}, {"from", "angle"}}};
  Value copy = with_parts(schema, [](std::string_view key, const Value& part) {
    return key == "properties" ? part : with_needed_pairs(part);
  });
  const Value* keys = schema.find("properties");
  const auto needs = [](std::string_view key) { return Value::object({{"required", Value::array({key})}}); };
  for (const auto& [first, second] : pairs) {
    if (keys == nullptr || keys->find(first) == nullptr || keys->find(second) == nullptr) continue;
    copy.set("anyOf", Value::array({needs(first), needs(second)}));
    if (first == "from") copy.set("dependencies", Value::object({{"from", Value::array({"to"})}}));
  }
  return copy;
}

/// A file that is only included needs no `size`.
Value or_included(const Value& scene) {
  Value either = Value::object();
  for (const Member& member : scene.members()) {
    if (member.key != "required") either.set(member.key, member.value);
  }
  const Value shared =
      Value::object({{"enum", Value::array({"defs", "variables", "fonts", "textures", "include", "$schema"})}});
  return either.set("anyOf", Value::array({Value::object({{"required", scene.place_of("required")}}),
                                           Value::object({{"propertyNames", shared}, {"minProperties", 1}})}));
}

struct SceneSchema final : spec::Schema {
  explicit SceneSchema(const Catalogue& described) : catalogue(described) {
    root = SceneFile::table().form(*this).schema;
    directives = Directives::table().describe(*this, 2).place_of("properties");
    Value each = directives.place_of("each");
    directives.set("each", each.set("type", Value::array({"array", "object"})));
  }

  Catalogue catalogue;
  Value root;
  Value directives;
};

constexpr std::string_view page_head = R"(# Scene reference

`offstage schema --format markdown` writes this page from the tables that load scenes.

A length is a number of pixels, or a share of the parent's box such as `"50%"`. A colour is a CSS name, `#rgb`, `#rgba`,
`#rrggbb`, `#rrggbbaa`, `rgb()`, `rgba()`, `hsl()`, `hsla()`, `oklch()` or `[r, g, b, a]` from 0 to 1. A file is a path
from the folder of the file that names it. Any number, vector, colour or boolean of a node or pass may be [keys](#keys).
)";

}  // namespace

spec::Value json_schema(const Catalogue& catalogue) {
  const SceneSchema schema(catalogue);
  Value whole = schema.document(schema.root);
  const Value of_spans = Value::object({{"if", true}, {"unless", true}, {"each", true}});
  Value definitions =
      with_parts(with_needed_pairs(whole.place_of("definitions")), [&](std::string_view name, const Value& definition) {
        if (name == "scene") return with_placeholders(or_included(definition));
        if (name == "span") return with_placeholders(with_directives(definition, of_spans));
        return with_placeholders(name == "node" ? with_directives(definition, schema.directives) : definition);
      });
  definitions.set("placeholder", Value::object({{"type", "string"}, {"pattern", R"(\{\{.+\}\})"}}));
  return whole.set("definitions", std::move(definitions)).set("title", "offstage scene");
}

std::string reference_page(const Catalogue& catalogue) {
  return std::string(page_head) + SceneSchema(catalogue).page();
}

const Catalogue& catalogue_of(const spec::Schema& schema) { return dynamic_cast<const SceneSchema&>(schema).catalogue; }

}  // namespace offstage::scene

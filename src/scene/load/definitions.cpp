#include "scene/load/definitions.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "scene/load/scene_reader.hpp"

namespace offstage {
namespace scene {

using spec::Value;

bool Use::is(const Value& value) {
  const Value* named = value.find("type");
  return named != nullptr && named->is_string() && named->string() == type;
}

const spec::FieldTable<Use>& Use::table() {
  static const spec::FieldTable<Use> table(
      "Use node",
      "Draws a definition. The keys of every node, given here, replace the definition's. An `id` inside becomes "
      "`USE_ID/ID`; a `use` with no `id` lends the definition's name, then `NAME#2` and so on.",
      {spec::field<&Use::def>("def", "A name in the scene's `defs`").required(),
       spec::field<&Use::with>("with", "Values for the definition's [`params`](#placeholders)")});
  return table;
}

Definitions::Definitions(spec::Reader& reader, const Value& scene, const Catalogue& catalogue)
    : reader_(reader), catalogue_(catalogue) {
  if (const Value* defs = scene.find("defs")) {
    for (const spec::Member& member : defs->members()) {
      if (definitions_.try_emplace(member.key, &member.value).second) names_.emplace_back(member.key);
    }
  }
  Weight whole;
  for (const spec::Member& member : scene.members()) {
    if (member.key == "defs") continue;
    const Weight part = weigh(member.value, 0);
    whole.nodes += part.nodes;
    whole.values += part.values;
    if (whole.nodes > limits::nodes) {
      refuse(member.value,
             fmt::format("{:.0f} nodes once expanded is over the limit of {}", whole.nodes, limits::nodes));
    }
    if (whole.values > limits::values) {
      refuse(member.value,
             fmt::format("{:.0f} values once expanded is over the limit of {}", whole.values, limits::values));
    }
  }
  for (const std::string_view name : names_) weigh_definition(name, 0);
}

const Value* Definitions::find(const Value& name) const {
  const auto found = definitions_.find(name.string());
  if (found != definitions_.end()) return found->second.in_cycle ? nullptr : found->second.node;
  reader_.fail(
      name, "unknown definition {}{}", name.describe(),
      reader_.hints().hint(name.string(), names_.size(), [&] { return spelling_hint(name.string(), names_); }));
  return nullptr;
}

Definitions::Weight Definitions::weigh(const Value& value, int depth) {
  Weight weight{.values = 1};
  const auto add = [&](const Weight& part) {
    weight.nodes += part.nodes;
    weight.values += part.values;
    weight.depth = std::max(weight.depth, part.depth + 1);
  };
  const auto refuse_past = [&](int levels) {
    if (levels <= limits::nesting) return;
    refuse(value, fmt::format("once expanded, this is nested deeper than the limit of {} levels", limits::nesting));
  };
  refuse_past(depth);
  for (const Value& item : value.items()) add(weigh(item, depth + 1));
  for (const spec::Member& member : value.members()) add(weigh(member.value, depth + 1));
  if (Use::is(value)) {
    add(weigh_use(value.place_of("def"), depth + 1));
  } else if (const Value* type = value.find("type"); type != nullptr && type->is_string()) {
    weight.nodes += static_cast<double>(std::ranges::count(catalogue_.nodes, type->string(), &NodeKind::name));
  }
  refuse_past(depth + weight.depth);
  return weight;
}

Definitions::Weight Definitions::weigh_use(const Value& name, int depth) {
  if (!name.is_string() || !definitions_.contains(name.string())) return {};
  if (definitions_.at(name.string()).state != Definition::State::being_weighed)
    return weigh_definition(name.string(), depth);

  std::string cycle;
  for (auto member = std::ranges::find(being_weighed_, name.string()); member != being_weighed_.end(); ++member) {
    definitions_.at(*member).in_cycle = true;
    cycle += in_quotes(*member) + " uses ";
  }
  reader_.fail(name, "a cycle of definitions: {}{}", cycle, name.describe());
  return {};
}

Definitions::Weight Definitions::weigh_definition(std::string_view name, int depth) {
  Definition& definition = definitions_.at(name);
  if (definition.state == Definition::State::unweighed) {
    definition.state = Definition::State::being_weighed;
    being_weighed_.push_back(name);
    definition.weight = weigh(*definition.node, depth);
    being_weighed_.pop_back();
    definition.state = Definition::State::weighed;
  }
  return definition.weight;
}

void Definitions::refuse(const Value& value, std::string message) const {
  reader_.fail_at(value.offset(), std::move(message));
  reader_.give_up();
}

}  // namespace scene

void spec::Codec<scene::CheckedDefinitions>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                                  scene::CheckedDefinitions& /*result*/) {
  if (!value.is_object()) return reader.fail_expecting(value, "an object of names and nodes");
  for (const Member& member : value.members()) scene::SceneReader::of(reader).check_definition(member.value);
}

spec::Form spec::Codec<scene::CheckedDefinitions>::form(Schema& schema, const Range& range) {
  return map_form(Codec<scene::Node>::form(schema, range));
}

}  // namespace offstage

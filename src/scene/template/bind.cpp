#include "scene/template/bind.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <unordered_map>

#include "base/limits.hpp"
#include "base/strings/hint_budget.hpp"
#include "base/strings/spelling.hpp"
#include "scene/content.hpp"
#include "scene/language.hpp"
#include "scene/load/definitions.hpp"
#include "scene/template/provenance.hpp"
#include "scene/template/substitution.hpp"

namespace offstage::scene {
namespace {

using data::Datum;
using spec::Member;
using spec::Value;

/// Which directives a node has. A `use` that has one replaces its definition's.
class DirectiveSet {
 public:
  DirectiveSet() = default;
  explicit DirectiveSet(const Value& node) {
    for (std::size_t i = 0; i < directives.size(); ++i) bits_ |= node.find(directives[i]) != nullptr ? 1U << i : 0;
  }

  /// The node's, unless it is one of these.
  const Value* unless_replaced(const Value& node, std::string_view key) const {
    return (bits_ >> (std::ranges::find(directives, key) - directives.begin()) & 1U) != 0 ? nullptr : node.find(key);
  }

  friend DirectiveSet operator|(DirectiveSet a, DirectiveSet b) { return DirectiveSet(a.bits_ | b.bits_); }
  friend DirectiveSet operator&(DirectiveSet a, DirectiveSet b) { return DirectiveSet(a.bits_ & b.bits_); }
  friend auto operator<=>(DirectiveSet, DirectiveSet) = default;

 private:
  explicit DirectiveSet(unsigned bits) : bits_(bits) {}

  unsigned bits_ = 0;
};

/// Keys that take only text, so that a number goes into them with the digits that were written.
bool takes_text(std::string_view key) {
  constexpr auto keys = spec::names("text", "id", "def", "image", "font", "file", "atlas", "texture", "lang");
  return std::ranges::count(keys, key) > 0;
}

Value placed(Value value, const Value& place) {
  value.set_offset(place.offset());
  return value;
}

/// A placeholder among `fonts` may stand for a whole list, since `include` joins several files' lists into one.
Value flattened_fonts(const Value& fonts) {
  std::vector<Value> names;
  for (const Value& item : fonts.items()) {
    const auto some = item.is_array() && item.is_data() ? item.items() : std::span(&item, 1);
    names.insert(names.end(), some.begin(), some.end());
  }
  return placed(Value::array(std::move(names)), fonts);
}

class Binder {
 public:
  Binder(const Value& root, const Catalogue& catalogue, const TemplateSurvey& survey, Substitution& substitution,
         bool is_traced = false)
      : root_(root),
        catalogue_(catalogue),
        survey_(survey),
        substitution_(substitution),
        scope_(substitution.evaluator),
        provenance_(survey.placeholders, is_traced) {
    if (const Value* defs = root.find("defs")) {
      for (const Member& member : defs->members()) definitions_.try_emplace(member.key, &member);
    }
  }

  Value bind_scene() {
    if (const Value* lang = root_.find("lang")) {
      const std::optional<Language> language = Language::parse(substitution_.text_of(*lang));
      if (language && !language->tag.empty()) scope_.lang = language->tag;
    }
    std::vector<Member> members;
    for (const Member& member : root_.members()) {
      const bool is_bound_on_use = member.key == "defs" && member.value.is_object();
      if (takes_placeholders(member.key) && !is_bound_on_use) bind_member(member, false, members);
    }
    for (Member& member : members) {
      if (member.key == "fonts" && member.value.is_array()) member.value = flattened_fonts(member.value);
    }
    if (!definitions_.empty()) {
      bind_unnamed_definitions();
      members.push_back({"defs", placed(Value::object(std::move(copies_)), root_.place_of("defs"))});
    }
    return placed(Value::object(std::move(members)), root_);
  }

  std::vector<std::string> scene_variables() const {
    std::vector<std::string> names;
    for (const auto& [key, value, offset] : root_.members()) {
      if (!takes_placeholders(key) || key == "nodes" || key == "defs" || key == "test") continue;
      for (std::string& name : provenance_.variables_in(value)) names.push_back(std::move(name));
    }
    return names;
  }

 private:
  using Names = std::vector<std::string>;

  struct Definition {
    const Member* written;
    int copies = 0;
    std::map<DirectiveSet, Names> shared;  ///< Its copies, if they are the same for every use that replaces those.
  };

  bool is_node(const Value& value) const {
    const Value* type = value.find("type");
    if (type == nullptr || !type->is_string()) return false;
    return Use::is(value) || std::ranges::count(catalogue_.nodes, type->string(), &NodeKind::name) > 0;
  }

  template <class T>
  void keep(T part, std::vector<T>& parts) const {
    if (!substitution_.only_counting) parts.push_back(std::move(part));
  }

  Value bind_value(const Value& value, std::string_view key) {
    substitution_.count_value(value);
    if (holds_braces(value)) return substitution_.substitute(value, takes_text(key));
    if (value.is_string()) substitution_.count_bytes(value.string().size(), value);
    if (value.is_object()) return bind_object(value, key);
    if (!value.is_array()) return substitution_.only_counting ? Value() : value;
    descend(value);
    std::vector<Value> items;
    for (const Value& item : value.items()) {
      if (item.is_object() && (key == "nodes" || key == "children")) {
        expand_with_notes(item, [&](Value node) { keep(std::move(node), items); });
      } else if (item.is_object() && (key == "spans" || is_node(item))) {
        expand(item, [&](Value node) { keep(std::move(node), items); });
      } else {
        keep(bind_value(item, ""), items);
      }
    }
    --depth_;
    return placed(Value::array(std::move(items)), value);
  }

  bool is_settled(std::string_view key, const Value& node) const {
    if (key == "params") return !open_definitions_.empty() && &node == &open_definitions_.back()->value;
    return is_directive(key) || (key == "with" && node.find("def") != nullptr);
  }

  /// `key` is the one that the object stands under. A node has none, and loses its directives.
  Value bind_object(const Value& object, std::optional<std::string_view> key) {
    descend(object);
    std::vector<Member> members;
    if (!substitution_.only_counting) members.reserve(object.members().size());
    for (const Member& member : object.members()) {
      if (key || !is_settled(member.key, object)) bind_member(member, key == "uniforms" || key == "defines", members);
    }
    --depth_;
    return placed(Value::object(std::move(members)), object);
  }

  void bind_member(const Member& member, bool is_users_name, std::vector<Member>& members) {
    const auto& [key, value, offset] = member;
    substitution_.count_bytes(key.size(), value);
    const bool has_open_type = (key == "mask" || key == "stamp") && holds_braces(value.place_of("type"));
    if (!is_node(value) && !has_open_type)
      return keep({key, bind_value(value, is_users_name ? "" : std::string_view(key)), offset}, members);

    // Where there is room for one node, a group stands for several, and for none if one is needed.
    std::vector<Value> nodes;
    expand(value, [&](Value node) { keep(std::move(node), nodes); });
    if (nodes.size() == 1) return keep({key, std::move(nodes.front()), offset}, members);
    if (nodes.empty() && key == "mask") return;
    Value group = Value::object({{"type", "group"}});
    group.set("children", placed(Value::array(std::move(nodes)), value));
    keep({key, placed(std::move(group), value), offset}, members);
  }

  /// For what is surely a node.
  void expand_with_notes(const Value& node, const std::function<void(Value)>& emit, DirectiveSet replaced = {}) {
    const std::size_t outer_turns = scope_.turns.size();
    const auto emit_noted = [&](Value copy) {
      const Datum* item = scope_.turns.size() > outer_turns ? scope_.turns.back().item.value.get() : nullptr;
      emit(provenance_.noted(std::move(copy), node, item));
    };
    expand(node, std::cref(emit_noted), replaced);
  }

  /// Gives `emit` each copy of a node that its directives leave.
  void expand(const Value& node, const std::function<void(Value)>& emit, DirectiveSet replaced = {}) {
    const Value* each = replaced.unless_replaced(node, "each");
    if (each == nullptr) return expand_once(node, emit, replaced);
    const std::optional<Operand> list = list_for(*each);
    provenance_.enter_each(*each);
    for (std::size_t i = 0; list && i < list->value->items.size(); ++i) {
      count_node(turns_, *each);
      scope_.turns.push_back({list->item(i), {Datum::Kind::number, std::to_string(i), static_cast<double>(i)}});
      expand_once(node, emit, replaced);
      scope_.turns.pop_back();
    }
    provenance_.leave_each();
  }

  /// Nothing if it fails. An object gives a `key` and a `value` for each member.
  std::optional<Operand> list_for(const Value& each) {
    std::optional<Operand> found = substitution_.evaluate(each);
    if (!found || found->value->kind == Datum::Kind::array) return found;
    const Datum& given = *found->value;
    if (given.kind != Datum::Kind::object) {
      substitution_.fail(each, fmt::format("expected a list or an object, not {}; {}", given.describe(),
                                           holds_braces(each) ? "a variable is a list if its default is one, such as []"
                                                              : R"(write a placeholder such as "{{tags}}")"));
      return std::nullopt;
    }
    substitution_.count_datum(given, each);
    Datum pairs{.kind = Datum::Kind::array};
    for (std::size_t i = 0; i < given.items.size(); ++i) {
      pairs.items.push_back({.kind = Datum::Kind::object,
                             .items = {Datum::of_text(given.keys[i]), given.items[i]},
                             .keys = {"key", "value"}});
    }
    return Operand::owning(std::move(pairs));
  }

  void expand_once(const Value& node, const std::function<void(Value)>& emit, DirectiveSet replaced) {
    substitution_.count_value(node);
    const Value* needed = replaced.unless_replaced(node, "if");
    const Value* barred = replaced.unless_replaced(node, "unless");
    const bool allowed = needed == nullptr || substitution_.truth_of(*needed) == true;
    if ((barred != nullptr && substitution_.truth_of(*barred) != false) || !allowed) return;

    const auto definition = find_definition(node);
    if (definition == definitions_.end()) {
      count_node(nodes_, node);
      return emit(with_own_id(bind_object(node, std::nullopt)));
    }
    for (const std::string& name : copies_of(definition->second, node, replaced | DirectiveSet(node))) {
      count_node(uses_, node);
      Value use = with_own_id(bind_object(node, std::nullopt));
      emit(std::move(use.set("def", placed(name, node.place_of("def")))));
    }
  }

  /// Later copies of one node that would repeat its id get `ID#2` and so on.
  Value with_own_id(Value node) {
    const Value* id = survey_.repeats ? node.find("id") : nullptr;
    if (id == nullptr || !id->is_string()) return node;
    const int count = ++ids_[{id->offset(), id->string()}];
    if (count > 1) node.set("id", placed(fmt::format("{}#{}", id->string(), count), *id));
    return node;
  }

  std::unordered_map<std::string_view, Definition>::iterator find_definition(const Value& node) {
    const Value* def = node.find("def");
    const Value* type = node.find("type");
    if (def == nullptr || !def->is_string() || type == nullptr) return definitions_.end();
    if (substitution_.text_of(*type) != Use::type) return definitions_.end();
    const std::string name = substitution_.text_of(*def);
    const auto found = definitions_.find(name);
    if (found == definitions_.end() && !definitions_.empty()) {
      const std::string hint = hints_.hint(name, definitions_.size(), [&] {
        std::vector<std::string_view> names;
        for (const Member& member : root_.place_of("defs").members()) names.emplace_back(member.key);
        return spelling_hint(name, names);
      });
      substitution_.fail(*def, fmt::format("unknown definition {}{}", in_quotes(name), hint));
    }
    return found;
  }

  /// What a use's `with` gives, worked out where the use stands. Nothing if it fails.
  std::optional<Evaluator::Params> arguments_of(const Value& use, const Member& definition) {
    Evaluator::Params given{.outer_turns = scope_.turns.size()};
    const Value* with = use.find("with");
    if (with == nullptr) return given;
    bool is_sound = with->is_object();
    if (!is_sound) substitution_.fail(*with, "expected an object of names and values, not " + with->describe());
    const Value* params = definition.value.find("params");
    for (const Member& argument : with->members()) {
      const bool is_known = params != nullptr && params->find(argument.key) != nullptr;
      if (!is_known)
        refuse_argument(argument, definition.key, params != nullptr ? params->members() : std::span<const Member>());
      std::optional<Operand> value = substitution_.evaluate(argument.value);
      is_sound = is_sound && is_known && value;
      if (!value) continue;
      value->place = value->place.value_or(argument.value.offset());
      value->is_borrowed = false;
      given.values.emplace(argument.key, *std::move(value));
    }
    return is_sound ? std::optional(std::move(given)) : std::nullopt;
  }

  void refuse_argument(const Member& argument, std::string_view definition, std::span<const Member> params) {
    std::string hint = hints_.hint(argument.key, params.size(), [&] {
      std::vector<std::string_view> names;
      for (const Member& param : params) names.emplace_back(param.key);
      const std::string near = spelling_hint(argument.key, names);
      constexpr std::size_t max_listed = 20;
      return !near.empty() || names.empty() || names.size() > max_listed ? near : "; it has " + alternatives(names);
    });
    if (params.empty()) hint = R"(; declare it in the definition's "params")";
    substitution_.fail_at(
        argument.offset, fmt::format("{} has no parameter {}{}", in_quotes(definition), in_quotes(argument.key), hint));
  }

  /// Gives the open definition's parameters their defaults, which `models` keeps. False if one fails.
  bool complete_params(const Member& definition, const Value& use, std::vector<Operand>& models) {
    const Value* params = definition.value.find("params");
    if (params == nullptr) return true;
    bool is_sound = true;
    for (const Member& param : params->members()) {
      const auto given = scope_.params.values.find(param.key);
      const bool is_given = given != scope_.params.values.end();
      if (is_given && !param.value.is_object() && !param.value.is_array()) continue;
      if (param.value.is_null()) {
        substitution_.fail(use, fmt::format(R"({} needs its parameter {}; give it in "with")",
                                            in_quotes(definition.key), in_quotes(param.key)));
        is_sound = false;
        continue;
      }
      std::optional<Operand> fallback = substitution_.evaluate(param.value);
      if (!fallback) return false;
      fallback->place = fallback->place.value_or(param.value.offset());
      if (!is_given) scope_.params.values.emplace(param.key, *fallback);
      if (is_given) given->second.model = given->second.model.or_else(*models.emplace_back(*fallback).value);
    }
    return is_sound;
  }

  /// Binds a definition for one use, and gives the names of the copies that its root's directives leave.
  Names copies_of(Definition& definition, const Value& use, DirectiveSet replaced = {}) {
    const Value& def = use.place_of("def");
    std::optional<Evaluator::Params> params = arguments_of(use, *definition.written);
    if (!params) return {};
    const Value& root = definition.written->value;
    if (root.find("def") == nullptr) replaced = replaced & DirectiveSet(root);
    if (const auto known = definition.shared.find(replaced); known != definition.shared.end()) return known->second;
    if (closes_cycle(definition.written->key, def)) return {};
    descend(def);
    open_definitions_.push_back(definition.written);
    provenance_.enter_definition(use, root);
    std::swap(scope_.params, *params);
    const std::size_t outer_turn_read = std::exchange(scope_.outermost_turn_read, SIZE_MAX);
    auto outer_ids = std::exchange(ids_, {});

    Names names;
    const auto add_copy = [&](Value node) {
      names.push_back(name_copy(definition));
      keep({names.back(), std::move(node), definition.written->offset}, copies_);
    };
    std::vector<Operand> models;
    if (complete_params(*definition.written, use, models))
      root.is_object() ? expand_with_notes(root, add_copy, replaced) : add_copy(bind_value(root, ""));
    const bool is_always_alike = scope_.outermost_turn_read > scope_.turns.size() && root.find("params") == nullptr;
    if (is_always_alike) definition.shared[replaced] = names;

    scope_.params = *std::move(params);
    ids_ = std::move(outer_ids);
    scope_.outermost_turn_read = std::min(scope_.outermost_turn_read, outer_turn_read);
    provenance_.leave_definition();
    open_definitions_.pop_back();
    --depth_;
    return names;
  }

  /// `NAME`, then `NAME#2`: what a `use` with no id would put before the ids inside it anyway.
  std::string name_copy(Definition& definition) const {
    std::string name = definition.written->key;
    if (++definition.copies == 1) return name;
    name = fmt::format("{}#{}", name, definition.copies);
    return definitions_.contains(name) ? name_copy(definition) : name;
  }

  bool closes_cycle(std::string_view name, const Value& def) {
    std::string cycle;
    for (auto open = std::ranges::find(open_definitions_, name, &Member::key); open != open_definitions_.end();
         ++open) {
      cycle += in_quotes((*open)->key) + " uses ";
    }
    if (!cycle.empty()) substitution_.fail(def, fmt::format("a cycle of definitions: {}{}", cycle, in_quotes(name)));
    return !cycle.empty();
  }

  /// What no `use` names is still checked for mistakes, unless it needs an item or parameters to make sense.
  void bind_unnamed_definitions() {
    if (survey_.computes_definition) return;
    for (const Member& member : root_.place_of("defs").members()) {
      if (survey_.named_definitions.contains(member.key) || member.value.find("params") != nullptr) continue;
      const std::size_t earlier_copies = copies_.size();
      TemplateMistakes earlier_mistakes = substitution_.mistakes;
      scope_.outermost_turn_read = SIZE_MAX;
      copies_of(definitions_.at(member.key), placed({}, member.value));
      if (scope_.outermost_turn_read > 0) continue;
      substitution_.mistakes = std::move(earlier_mistakes);
      copies_.resize(earlier_copies);
      for (auto& [name, definition] : definitions_) definition.shared.clear();
    }
  }

  void descend(const Value& place) {
    if (++depth_ <= limits::nesting) return;
    substitution_.refuse(
        place, fmt::format("once expanded, this is nested deeper than the limit of {} levels", limits::nesting));
  }

  void count_node(std::int64_t& count, const Value& place) {
    if (++count <= limits::nodes) return;
    substitution_.refuse(place,
                         fmt::format("once expanded, the scene has more nodes than the limit of {}", limits::nodes));
  }

  const Value& root_;
  const Catalogue& catalogue_;
  const TemplateSurvey& survey_;
  Substitution& substitution_;
  Evaluator& scope_;
  Provenance provenance_;
  std::unordered_map<std::string_view, Definition> definitions_;
  HintBudget hints_;
  std::vector<const Member*> open_definitions_;
  std::vector<Member> copies_;
  std::map<std::pair<spec::Offset, std::string>, int> ids_;
  int depth_ = 0;
  std::int64_t nodes_ = 0;
  std::int64_t uses_ = 0;
  std::int64_t turns_ = 0;  ///< Those that `if` drops too, since they take time.
};

}  // namespace

std::optional<Bound> bind(const Template& source, const data::Values& values, const Catalogue& catalogue,
                          bool is_traced) {
  if (source.survey().is_plain) return std::nullopt;
  const Value& written = source.document().root;

  Substitution trial(source, values);
  trial.only_counting = true;
  Binder(written, catalogue, source.survey(), trial).bind_scene();

  Substitution substitution(source, values);
  Binder binder(written, catalogue, source.survey(), substitution, is_traced);
  Value root = binder.bind_scene();
  return Bound{std::move(root), std::move(substitution.mistakes), substitution.evaluator.has_used_icu(),
               binder.scene_variables()};
}

}  // namespace offstage::scene

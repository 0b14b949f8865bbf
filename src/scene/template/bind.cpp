#include "scene/template/bind.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "base/hint_budget.hpp"
#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "scene/content.hpp"
#include "scene/load/definitions.hpp"
#include "scene/template/substitution.hpp"

namespace offstage::scene {
namespace {

using data::Datum;
using spec::Member;
using spec::Value;

constexpr std::array<std::string_view, 3> directives{"if", "unless", "each"};

bool is_directive(std::string_view key) { return std::ranges::count(directives, key) > 0; }

/// Which of those a node has. A `use` that has one replaces its definition's.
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

/// What a template holds, wherever it stands and whatever the values are.
struct Survey {
  bool is_plain = true;
  bool repeats = false;
  bool computes_definition = false;
  std::unordered_set<std::string_view> named_definitions;

  void visit(const Value& value, Substitution& substitution) {
    if (holds_braces(value)) {
      is_plain = false;
      substitution.check(value);
    }
    for (const Value& item : value.items()) visit(item, substitution);
    for (const auto& [key, member, offset] : value.members()) {
      is_plain = is_plain && !is_directive(key);
      repeats = repeats || key == "each";
      if (key == "def" && member.is_string()) named_definitions.insert(member.string());
      computes_definition = computes_definition || (key == "def" && holds_braces(member));
      visit(member, substitution);
    }
  }
};

class Binder {
 public:
  Binder(const Value& root, const Catalogue& catalogue, const Survey& survey, Substitution& substitution)
      : root_(root),
        catalogue_(catalogue),
        survey_(survey),
        substitution_(substitution),
        scope_(substitution.bindings) {
    if (const Value* defs = root.find("defs")) {
      for (const Member& member : defs->members()) definitions_.try_emplace(member.key, &member);
    }
  }

  Value bind_scene() {
    std::vector<Member> members;
    for (const Member& member : root_.members()) {
      const bool is_bound_on_use = member.key == "defs" && member.value.is_object();
      if (member.key != "variables" && member.key != "$schema" && !is_bound_on_use) bind_member(member, false, members);
    }
    if (!definitions_.empty()) {
      bind_unnamed_definitions();
      members.push_back({"defs", placed(Value::object(std::move(copies_)), root_.place_of("defs"))});
    }
    return placed(Value::object(std::move(members)), root_);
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
      if (item.is_object() && (key == "nodes" || key == "children" || is_node(item))) {
        expand(item, [&](Value node) { keep(std::move(node), items); });
      } else {
        keep(bind_value(item, ""), items);
      }
    }
    --depth_;
    return placed(Value::array(std::move(items)), value);
  }

  /// `key` is the one that the object stands under. A node has none, and loses its directives.
  Value bind_object(const Value& object, std::optional<std::string_view> key) {
    descend(object);
    std::vector<Member> members;
    if (!substitution_.only_counting) members.reserve(object.members().size());
    for (const Member& member : object.members()) {
      if (key || !is_directive(member.key)) bind_member(member, key == "uniforms" || key == "defines", members);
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

  /// Gives `emit` each copy of a node that its directives leave.
  void expand(const Value& node, const std::function<void(Value)>& emit, DirectiveSet replaced = {}) {
    const Value* each = replaced.unless_replaced(node, "each");
    if (each == nullptr) return expand_once(node, emit, replaced);
    Datum written;
    const std::span<const Datum> items = items_of(*each, written);
    for (std::size_t i = 0; i < items.size(); ++i) {
      count_node(turns_, *each);
      scope_.turns.push_back({&items[i], {Datum::Kind::number, std::to_string(i), static_cast<double>(i)}});
      expand_once(node, emit, replaced);
      scope_.turns.pop_back();
    }
  }

  /// A list that is written in place is kept in `written`.
  std::span<const Datum> items_of(const Value& each, Datum& written) {
    const std::string_view path = lone_placeholder(each);
    if (path.empty()) written = substitution_.evaluate(each);
    const Datum* list = path.empty() ? &written : substitution_.value_of(path, each);
    if (list == nullptr) return {};
    if (list->kind == Datum::Kind::array) return list->items;
    substitution_.fail(each, fmt::format("expected a list, not {}; {}", list->describe(),
                                         path.empty() ? R"(write a placeholder such as "{{tags}}")"
                                                      : "a variable is a list if its default is one, such as []"));
    return {};
  }

  /// Nothing if it fails. A key that an item lacks is false.
  std::optional<bool> truth_of(const Value& condition) {
    if (const std::string_view path = lone_placeholder(condition); !path.empty()) {
      const Bindings::Found found = scope_.find(path);
      if (found.value != nullptr || found.parent != nullptr) return found.value != nullptr && found.value->is_true();
      substitution_.fail(condition, scope_.explain(path, found));
    } else if (!condition.is_string() || condition.string().empty()) {
      return substitution_.evaluate(condition).is_true();
    } else {
      substitution_.fail(condition,
                         R"(expected true, false or one placeholder such as "{{sale}}", not )" + condition.describe());
    }
    return std::nullopt;
  }

  void expand_once(const Value& node, const std::function<void(Value)>& emit, DirectiveSet replaced) {
    substitution_.count_value(node);
    const Value* needed = replaced.unless_replaced(node, "if");
    const Value* barred = replaced.unless_replaced(node, "unless");
    const bool allowed = needed == nullptr || truth_of(*needed) == true;
    if ((barred != nullptr && truth_of(*barred) != false) || !allowed) return;

    const auto definition = find_definition(node);
    if (definition == definitions_.end()) {
      count_node(nodes_, node);
      return emit(with_own_id(bind_object(node, std::nullopt)));
    }
    for (const std::string& name : copies_of(definition->second, node.place_of("def"), replaced | DirectiveSet(node))) {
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
    if (substitution_.evaluate(*type).text != Use::type) return definitions_.end();
    const std::string name = substitution_.evaluate(*def).text;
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

  /// Binds a definition for one use, and gives the names of the copies that its root's directives leave.
  Names copies_of(Definition& definition, const Value& def, DirectiveSet replaced = {}) {
    const Value& root = definition.written->value;
    if (root.find("def") == nullptr) replaced = replaced & DirectiveSet(root);
    if (const auto known = definition.shared.find(replaced); known != definition.shared.end()) return known->second;
    if (closes_cycle(definition.written->key, def)) return {};
    descend(def);
    open_definitions_.push_back(definition.written->key);
    const std::size_t outer_turn_read = std::exchange(scope_.outermost_turn_read, SIZE_MAX);
    auto outer_ids = std::exchange(ids_, {});

    Names names;
    const auto add_copy = [&](Value node) {
      names.push_back(name_copy(definition));
      keep({names.back(), std::move(node), definition.written->offset}, copies_);
    };
    root.is_object() ? expand(root, add_copy, replaced) : add_copy(bind_value(root, ""));
    if (scope_.outermost_turn_read > scope_.turns.size()) definition.shared[replaced] = names;

    ids_ = std::move(outer_ids);
    scope_.outermost_turn_read = std::min(scope_.outermost_turn_read, outer_turn_read);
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
    for (auto open = std::ranges::find(open_definitions_, name); open != open_definitions_.end(); ++open) {
      cycle += in_quotes(*open) + " uses ";
    }
    if (!cycle.empty()) substitution_.fail(def, fmt::format("a cycle of definitions: {}{}", cycle, in_quotes(name)));
    return !cycle.empty();
  }

  /// What no `use` names is still checked for mistakes, unless it needs an item to make sense.
  void bind_unnamed_definitions() {
    if (survey_.computes_definition) return;
    for (const Member& member : root_.place_of("defs").members()) {
      if (survey_.named_definitions.contains(member.key)) continue;
      const std::size_t earlier_copies = copies_.size();
      const auto earlier_errors = substitution_.errors();
      scope_.outermost_turn_read = SIZE_MAX;
      copies_of(definitions_.at(member.key), member.value);
      if (scope_.outermost_turn_read > 0) continue;
      substitution_.keep_only(earlier_errors);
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
  const Survey& survey_;
  Substitution& substitution_;
  Bindings& scope_;
  std::unordered_map<std::string_view, Definition> definitions_;
  HintBudget hints_;
  std::vector<std::string_view> open_definitions_;
  std::vector<Member> copies_;
  std::map<std::pair<spec::Offset, std::string>, int> ids_;
  int depth_ = 0;
  std::int64_t nodes_ = 0;
  std::int64_t uses_ = 0;
  std::int64_t turns_ = 0;  ///< Those that `if` drops too, since they take time.
};

}  // namespace

std::optional<Bound> bind(const spec::Document& document, const data::Values& values, const Catalogue& catalogue) {
  Substitution substitution(document, values);
  Survey survey;
  for (const Member& member : document.root.members()) {
    if (member.key != "variables" && member.key != "$schema") survey.visit(member.value, substitution);
  }
  if (survey.is_plain) return std::nullopt;

  Substitution trial(document, values);
  trial.only_counting = true;
  Binder(document.root, catalogue, survey, trial).bind_scene();

  Value root = Binder(document.root, catalogue, survey, substitution).bind_scene();
  return Bound{std::move(root), substitution.errors()};
}

}  // namespace offstage::scene

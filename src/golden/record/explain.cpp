#include "golden/record/explain.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "golden/record/map_layers.hpp"
#include "golden/record/node_match.hpp"

namespace offstage::golden {
namespace {

using Kind = Ingredient::Kind;
/// An ingredient's kind and name, and for a frame or a layer its file's.
using Identity = std::tuple<Kind, std::string_view, std::string_view>;

std::multimap<Identity, const Ingredient*> by_identity(const Record& record, const Uses& uses) {
  std::multimap<Identity, const Ingredient*> all;
  for (const std::size_t place : uses) {
    const Ingredient& each = record.ingredients[place];
    const bool has_file = (each.kind == Kind::frame || each.kind == Kind::layer) && !each.sources.empty();
    all.emplace(
        Identity{each.kind, each.name, has_file ? std::string_view(record.ingredients[each.sources.front()].name) : ""},
        &each);
  }
  return all;
}

Cause cause_of(const Identity& identity, std::string_view what) {
  const auto& [kind, name, atlas] = identity;
  if (kind == Kind::frame) return {Cause::Kind::atlas_frame, std::string(name), fmt::format("of {} {}", atlas, what)};
  if (kind == Kind::layer)
    return {Cause::Kind::scene, "layer " + in_quotes(name), fmt::format("of {} {}", atlas, what)};
  if (kind == Kind::texture) return {Cause::Kind::scene, "texture " + in_quotes(name), std::string(what)};
  if (kind == Kind::key && name.starts_with("--")) return {Cause::Kind::scene, std::string(name), std::string(what)};
  if (kind == Kind::key) return {Cause::Kind::scene, "the scene's " + in_quotes(name), std::string(what)};
  return {kind == Kind::font ? Cause::Kind::font : Cause::Kind::file, std::string(name), std::string(what)};
}

bool are_alike(const spec::Value* was, const spec::Value* is) {
  return was == nullptr || is == nullptr ? was == is : spelling_of(*was) == spelling_of(*is);
}

/// Of two objects of kept values. An id draws nothing, and that of a copy changes with the copies before it.
std::vector<KeyChange> changed_keys(const std::string& node, const spec::Value& were, const spec::Value& are) {
  std::set<std::string_view> keys;
  for (const spec::Member& member : were.members()) keys.insert(member.key);
  for (const spec::Member& member : are.members()) keys.insert(member.key);
  std::vector<KeyChange> changes;
  for (const std::string_view key : keys) {
    if (key != "id" && !are_alike(were.find(key), are.find(key)))
      changes.push_back({node, std::string(key), json_of_kept(were.find(key)), json_of_kept(are.find(key))});
  }
  return changes;
}

/// Of a list, the first item that differs is named.
Cause cause_of(const RecordedVariable& was, const RecordedVariable& is) {
  const auto item = static_cast<std::size_t>(std::ranges::mismatch(was.items, is.items).in2 - is.items.begin());
  const bool is_in_item = item < is.items.size();
  const auto [from, to] = contrast(json_of_kept(&was.value), json_of_kept(&is.value));
  std::string detail = fmt::format("was {}; it is now {}", from, to);
  if (from == to || (!is.items.empty() && (is_cut_short(was.value) || is_cut_short(is.value)))) {
    detail = was.items.size() != is.items.size()
                 ? fmt::format("had {} and now has {}", counted(was.items.size(), "item"), is.items.size())
                 : "changed";
    if (is_in_item) detail += fmt::format(", first at item {}", item + 1);
  }
  const bool has_item_place = is_in_item && item + 1 < is.places.size() && is.items.size() >= was.items.size();
  if (!is.places.empty()) detail += fmt::format(" ({})", is.places[has_item_place ? item + 1 : 0]);
  return {Cause::Kind::variable, is.name, std::move(detail)};
}

class Explainer {
 public:
  Explainer(const Record& before, const Record& now, TestResult& test) : before_(before), now_(now), test_(test) {}

  void explain(ChangedPixels pixels) {
    Suspect scene;
    compare_nodes();
    if (compare_uses(before_.uses, now_.uses, true, scene)) compare_variables(before_.reads, now_.reads, scene);
    blame_included_files();
    share_out(pixels);
    scene.pixels = pixels.left();
    suspects_.push_back(std::move(scene));
    tell();
    compare_machines();
  }

 private:
  /// A node that changed, or the scene itself.
  struct Suspect {
    std::optional<ChangedNode> node;
    bool is_within_another = false;  ///< It came or went with its parent.
    std::string_view included_file;
    std::vector<KeyChange> changes;
    std::set<std::size_t> causes;
    std::int64_t pixels = 0;
  };

  struct WeighedCause {
    Cause cause;
    std::set<std::size_t> sources;
    std::int64_t pixels = 0;
  };

  void compare_nodes() {
    const NodeMatch match = match_nodes(before_, now_);
    const std::vector<std::string> names = names_of(now_.nodes);
    for (std::size_t place = 0; place < now_.nodes.size(); ++place) {
      if (match.earlier[place] != no_node)
        compare_node(names[place], before_.nodes[match.earlier[place]], now_.nodes[place], match.moved[place]);
    }
    blame_unmatched(now_, names, match.earlier, Change::added);
    blame_unmatched(before_, names_of(before_.nodes), match.later, Change::removed);
  }

  void compare_node(const std::string& name, const RecordedNode& was, const RecordedNode& node, bool has_moved) {
    Suspect suspect{changed_node(name, Change::changed, was.bounds, node.bounds), false, node.included_file};
    bool same_keys = was.fingerprint == node.fingerprint;
    if (!same_keys && was.keys.is_object() && node.keys.is_object()) {
      suspect.changes = changed_keys(name, was.keys, node.keys);
      same_keys = suspect.changes.empty();
    }
    if (!compare_uses(was.uses, node.uses, same_keys, suspect) && same_keys && !has_moved) return;
    if (!same_keys || has_moved) compare_variables(was.reads, node.reads, suspect);
    suspects_.push_back(std::move(suspect));
  }

  void blame_unmatched(const Record& record, const std::vector<std::string>& names,
                       const std::vector<std::size_t>& others, Change change) {
    const bool is_added = change == Change::added;
    std::vector<bool> unmatched_ancestors;
    for (std::size_t place = 0; place < record.nodes.size(); ++place) {
      const RecordedNode& node = record.nodes[place];
      unmatched_ancestors.resize(node.depth);
      const bool is_within = node.depth > 0 && unmatched_ancestors.back();
      unmatched_ancestors.push_back(others[place] == no_node);
      if (others[place] != no_node) continue;
      Suspect suspect{changed_node(names[place], change, is_added ? PixelRect() : node.bounds, node.bounds), is_within,
                      node.included_file};
      compare_variables(is_added ? Uses() : node.reads, is_added ? node.reads : Uses(), suspect);
      suspects_.push_back(std::move(suspect));
    }
  }

  static ChangedNode changed_node(const std::string& name, Change change, const PixelRect& was, const PixelRect& is) {
    const auto if_any = [](const PixelRect& bounds) { return bounds.empty() ? std::nullopt : std::optional(bounds); };
    return {name, change, if_any(is.empty() ? was : is), if_any(was)};
  }

  /// A variable is a cause only of what has changed and reads it.
  void compare_variables(const Uses& old_reads, const Uses& new_reads, Suspect& suspect) {
    const auto compare = [&](const std::string& name) {
      const auto [known, is_new] = variable_causes_.try_emplace(name);
      if (is_new) {
        const auto was = std::ranges::find(before_.variables, name, &RecordedVariable::name);
        const auto is = std::ranges::find(now_.variables, name, &RecordedVariable::name);
        if (was == before_.variables.end() || is == now_.variables.end() || are_alike(&was->value, &is->value)) return;
        known->second = causes_.size();
        causes_.push_back({cause_of(*was, *is)});
      }
      if (known->second) suspect.causes.insert(*known->second);
    };
    for (const std::size_t place : old_reads) compare(before_.variables[place].name);
    for (const std::size_t place : new_reads) compare(now_.variables[place].name);
  }

  /// Whether they differ. What came or went is a cause only if its user's keys are the same, and so do not explain it.
  bool compare_uses(const Uses& old_uses, const Uses& new_uses, bool same_keys, Suspect& suspect, int depth = 0) {
    auto were = by_identity(before_, old_uses);
    bool differ = false;
    for (const auto& [identity, ingredient] : by_identity(now_, new_uses)) {
      const auto [first, end] = were.equal_range(identity);
      if (first == end) {
        differ = true;
        if (same_keys) add_cause(identity, "was added", nullptr, ingredient, suspect, depth);
        continue;
      }
      const Ingredient& was = *were.extract(first).mapped();
      if (was.fingerprint == ingredient->fingerprint || std::ranges::count(ingredient->aliases, was.fingerprint) > 0)
        continue;
      differ = true;
      add_cause(identity, "changed", &was, ingredient, suspect, depth);
    }
    for (const auto& [identity, gone] : were) {
      if (same_keys) add_cause(identity, "was removed", gone, nullptr, suspect, depth);
    }
    return differ || !were.empty();
  }

  /// `was` or `is` may be null.
  void add_cause(const Identity& identity, std::string_view what, const Ingredient* was, const Ingredient* is,
                 Suspect& suspect, int depth) {
    const auto [told, is_news] = told_.try_emplace({identity, what}, causes_.size());
    const std::size_t cause = told->second;
    if (is_news) {
      causes_.push_back({cause_of(identity, what)});
      if (was != nullptr && is != nullptr && is->kind == Kind::layer)
        causes_.back().cause.detail += changed_cells(was->value, is->value);
      add_key_changes(identity, was, is, suspect.changes);
      Suspect sources;
      // A golden may come from anywhere, and chain more ingredients than any scene does.
      if (was != nullptr && is != nullptr && depth < limits::nesting)
        compare_uses(was->sources, is->sources, false, sources, depth + 1);
      causes_[cause].sources = std::move(sources.causes);
    }
    suspect.causes.insert(cause);
    suspect.causes.insert(causes_[cause].sources.begin(), causes_[cause].sources.end());
  }

  void add_key_changes(const Identity& identity, const Ingredient* was, const Ingredient* is,
                       std::vector<KeyChange>& changes) const {
    const auto& [kind, name, atlas] = identity;
    if (before_.version == 1) return;
    if (kind == Kind::key && !name.starts_with("--")) {
      const auto json = [](const Ingredient* each) { return json_of_kept(each != nullptr ? &each->value : nullptr); };
      changes.push_back({"", std::string(name), json(was), json(is)});
    } else if (kind == Kind::texture && was != nullptr && is != nullptr) {
      std::ranges::move(changed_keys("texture " + in_quotes(name), was->value, is->value), std::back_inserter(changes));
    }
  }

  void blame_included_files() {
    for (Suspect& suspect : suspects_) {
      const auto file = told_.find({{Kind::file, suspect.included_file, ""}, "changed"});
      if (file != told_.end()) suspect.causes.insert(file->second);
    }
  }

  /// A pixel goes to the smallest changed node that covers it.
  void share_out(ChangedPixels& pixels) {
    std::vector<std::pair<PixelRect, Suspect*>> areas;
    for (Suspect& suspect : suspects_) {
      if (!suspect.node || suspect.is_within_another) continue;
      for (const std::optional<PixelRect>& area : {suspect.node->bounds, suspect.node->golden_bounds}) {
        if (area) areas.emplace_back(*area, &suspect);
      }
    }
    std::ranges::stable_sort(areas, {}, [](const auto& each) { return each.first.size().area(); });
    for (const auto& [area, suspect] : areas) suspect->pixels += pixels.take(area);
  }

  void tell() {
    std::ranges::stable_sort(suspects_, std::greater(), &Suspect::pixels);
    for (Suspect& suspect : suspects_) {
      if (suspect.node) test_.nodes.push_back(*std::move(suspect.node));
      std::ranges::move(suspect.changes, std::back_inserter(test_.changes));
      for (const std::size_t cause : suspect.causes) causes_[cause].pixels += suspect.pixels;
    }
    // A variable lies behind the key that reads it.
    std::ranges::stable_sort(causes_, std::greater(), [](const WeighedCause& each) {
      return std::pair(each.pixels, each.cause.kind == Cause::Kind::variable);
    });
    for (WeighedCause& each : causes_) test_.causes.push_back(std::move(each.cause));
  }

  /// A library that came or went did so with a node or a file, which is the cause.
  void compare_machines() {
    const auto compare = [&](Cause::Kind kind, const std::string& name, const std::string& was, const std::string& is) {
      if (was != is) test_.causes.push_back({kind, name, fmt::format("was {}; it is now {}", was, is)});
    };
    for (const auto& [name, release] : now_.libraries) {
      const auto was = before_.libraries.find(name);
      if (was != before_.libraries.end()) compare(Cause::Kind::library, name, was->second, release);
    }
    const auto named = [](const std::string& driver) { return driver.empty() ? "none, as the CPU draws" : driver; };
    compare(Cause::Kind::driver, "driver", named(before_.driver), named(now_.driver));
    compare(Cause::Kind::program, "offstage", before_.program, now_.program);
  }

  const Record& before_;
  const Record& now_;
  TestResult& test_;
  std::vector<Suspect> suspects_;
  std::vector<WeighedCause> causes_;
  std::map<std::pair<Identity, std::string_view>, std::size_t> told_;  ///< Places among the causes, like the next.
  std::map<std::string, std::optional<std::size_t>> variable_causes_;
};

}  // namespace

void explain(const Record& before, const Record& now, TestResult& test, ChangedPixels pixels) {
  Explainer(before, now, test).explain(std::move(pixels));
}

}  // namespace offstage::golden

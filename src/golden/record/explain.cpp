#include "golden/record/explain.hpp"

#include <map>
#include <set>
#include <tuple>

#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "golden/record/node_match.hpp"

namespace offstage::golden {
namespace {

using Kind = Ingredient::Kind;
/// An ingredient's kind and name, and for a frame its atlas's.
using Identity = std::tuple<Kind, std::string_view, std::string_view>;

std::multimap<Identity, const Ingredient*> by_identity(const Record& record, const Uses& uses) {
  std::multimap<Identity, const Ingredient*> all;
  for (const std::size_t place : uses) {
    const Ingredient& each = record.ingredients[place];
    const bool has_atlas = each.kind == Kind::frame && !each.sources.empty();
    all.emplace(Identity{each.kind, each.name,
                         has_atlas ? std::string_view(record.ingredients[each.sources.front()].name) : ""},
                &each);
  }
  return all;
}

Cause cause_of(const Identity& identity, std::string_view what) {
  const auto& [kind, name, atlas] = identity;
  if (kind == Kind::frame) return {Cause::Kind::atlas_frame, std::string(name), fmt::format("of {} {}", atlas, what)};
  if (kind == Kind::texture) return {Cause::Kind::scene, "texture " + in_quotes(name), std::string(what)};
  if (kind == Kind::key && name.starts_with("--")) return {Cause::Kind::scene, std::string(name), std::string(what)};
  if (kind == Kind::key) return {Cause::Kind::scene, "the scene's " + in_quotes(name), std::string(what)};
  return {kind == Kind::font ? Cause::Kind::font : Cause::Kind::file, std::string(name), std::string(what)};
}

class Explainer {
 public:
  Explainer(const Record& before, const Record& now, TestResult& test) : before_(before), now_(now), test_(test) {}

  void explain() {
    compare_nodes();
    compare_uses(before_.uses, now_.uses, true);
    compare_libraries();
    if (before_.driver != now_.driver) {
      const auto named = [](const std::string& driver) { return driver.empty() ? "none, as the CPU draws" : driver; };
      test_.causes.push_back({Cause::Kind::driver, "driver",
                              fmt::format("was {}; it is now {}", named(before_.driver), named(now_.driver))});
    }
    if (before_.program != now_.program) {
      test_.causes.push_back(
          {Cause::Kind::program, "offstage", fmt::format("was {}; it is now {}", before_.program, now_.program)});
    }
  }

 private:
  /// One that came or went did so with a node or a file, which is the cause.
  void compare_libraries() {
    for (const auto& [name, release] : now_.libraries) {
      const auto was = before_.libraries.find(name);
      if (was == before_.libraries.end() || was->second == release) continue;
      test_.causes.push_back({Cause::Kind::library, name, fmt::format("was {}; it is now {}", was->second, release)});
    }
  }

  void compare_nodes() {
    const NodeMatch match = match_nodes(before_.nodes, now_.nodes);
    const std::vector<std::string> names = names_of(now_.nodes);
    for (std::size_t place = 0; place < now_.nodes.size(); ++place) {
      const RecordedNode& node = now_.nodes[place];
      if (match.earlier[place] == no_node) {
        blame(names[place], Change::added, {}, node.bounds);
        continue;
      }
      const RecordedNode& was = before_.nodes[match.earlier[place]];
      const bool same_keys = was.fingerprint == node.fingerprint;
      if (compare_uses(was.uses, node.uses, same_keys) || !same_keys || match.moved[place]) {
        blame(names[place], Change::changed, was.bounds, node.bounds);
      }
    }
    const std::vector<std::string> old_names = names_of(before_.nodes);
    for (std::size_t place = 0; place < before_.nodes.size(); ++place) {
      if (match.later[place] == no_node) blame(old_names[place], Change::removed, before_.nodes[place].bounds, {});
    }
  }

  /// Whether they differ. What came or went is a cause only if its user's keys are the same, and so do not explain it.
  bool compare_uses(const Uses& old_uses, const Uses& new_uses, bool same_keys, int depth = 0) {
    auto were = by_identity(before_, old_uses);
    bool differ = false;
    for (const auto& [identity, ingredient] : by_identity(now_, new_uses)) {
      const auto [first, end] = were.equal_range(identity);
      if (first == end) {
        differ = true;
        if (same_keys) add_cause(identity, "was added");
        continue;
      }
      const Ingredient& was = *were.extract(first).mapped();
      if (was.fingerprint == ingredient->fingerprint) continue;
      differ = true;
      // A golden may come from anywhere, and chain more ingredients than any scene does.
      if (add_cause(identity, "changed") && depth < limits::nesting)
        compare_uses(was.sources, ingredient->sources, false, depth + 1);
    }
    for (const auto& gone : were) {
      if (same_keys) add_cause(gone.first, "was removed");
    }
    return differ || !were.empty();
  }

  void blame(const std::string& name, Change change, const PixelRect& was, const PixelRect& is) {
    const auto if_any = [](const PixelRect& bounds) { return bounds.empty() ? std::nullopt : std::optional(bounds); };
    test_.nodes.push_back({name, change, if_any(is.empty() ? was : is), if_any(was)});
  }

  /// Whether it is news.
  bool add_cause(const Identity& identity, std::string_view what) {
    if (!told_.emplace(identity, what).second) return false;
    test_.causes.push_back(cause_of(identity, what));
    return true;
  }

  const Record& before_;
  const Record& now_;
  TestResult& test_;
  std::set<std::pair<Identity, std::string_view>> told_;
};

}  // namespace

void explain(const Record& before, const Record& now, TestResult& test) { Explainer(before, now, test).explain(); }

}  // namespace offstage::golden

#include "golden/record/node_match.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::golden {
namespace {

using Siblings = std::vector<std::size_t>;
/// A parent, which is `no_node` for the scene, and the key that holds its children.
using Holder = std::pair<std::size_t, std::string_view>;

/// For each node, whether its id is its own for good. One inside a `use` with no id, such as `card#2/title`, counts the
/// uses before it, and one in a copy that `each` made may count the copies.
std::vector<bool> lasting_ids(const std::vector<RecordedNode>& nodes, bool knows_copies) {
  std::unordered_set<std::string_view> ids;
  for (const RecordedNode& node : nodes) ids.insert(node.id);
  std::vector<bool> lasting;
  std::vector<bool> in_copy{false};  // For the scene, and then each ancestor.
  for (const RecordedNode& node : nodes) {
    in_copy.resize(node.depth + 1);
    in_copy.push_back(in_copy.back() || (knows_copies && !node.item.empty()));
    const std::string_view id = node.id;
    std::size_t slash = id.find('/');
    while (slash != std::string_view::npos && ids.contains(id.substr(0, slash))) slash = id.find('/', slash + 1);
    lasting.push_back(!id.empty() && !in_copy.back() && slash == std::string_view::npos);
  }
  return lasting;
}

struct Tree {
  Tree(const std::vector<RecordedNode>& all, bool knows_copies)
      : nodes(all), is_named(lasting_ids(all, knows_copies)), wholes(all.size()) {
    std::vector<std::size_t> ancestors;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      ancestors.resize(nodes[node].depth);
      parents.push_back(ancestors.empty() ? no_node : ancestors.back());
      families[holder_of(node)].push_back(node);
      ancestors.push_back(node);
    }
    for (std::size_t node = nodes.size(); node-- > 0;) {
      wholes[node] = Hasher().add(wholes[node]).add(nodes[node].fingerprint).digest();
      if (parents[node] != no_node)
        wholes[parents[node]] = Hasher().add(wholes[parents[node]]).add(wholes[node]).digest();
    }
  }

  Holder holder_of(std::size_t node) const { return {parents[node], nodes[node].under}; }

  const std::vector<RecordedNode>& nodes;
  std::vector<bool> is_named;
  std::vector<Digest> wholes;  ///< Of each node with all that is inside it.
  std::vector<std::size_t> parents;
  std::map<Holder, Siblings> families;
};

/// The places in `values` of a longest rising run of them, which need not be neighbours.
std::vector<std::size_t> longest_rise(const std::vector<std::size_t>& values) {
  std::vector<std::size_t> ends;
  std::vector<std::size_t> previous(values.size(), no_node);
  for (std::size_t place = 0; place < values.size(); ++place) {
    const auto end = std::ranges::lower_bound(ends, values[place], {}, [&](std::size_t each) { return values[each]; });
    if (end != ends.begin()) previous[place] = *(end - 1);
    if (end == ends.end()) {
      ends.push_back(place);
    } else {
      *end = place;
    }
  }
  for (std::size_t length = ends.size(); length > 1; --length) ends[length - 2] = previous[ends[length - 1]];
  return ends;
}

class Matcher {
 public:
  Matcher(const std::vector<RecordedNode>& before, const std::vector<RecordedNode>& now, bool knows_copies)
      : before_(before, knows_copies),
        now_(now, knows_copies),
        match_{Siblings(now.size(), no_node), Siblings(before.size(), no_node), std::vector<bool>(now.size())} {}

  NodeMatch match() && {
    match_ids();
    // The top goes first, and then parents come before their children, so each is matched before its family.
    for (const auto& [holder, siblings] : now_.families) {
      if (holder.first == no_node) match_family(holder, siblings);
    }
    for (const auto& [holder, siblings] : now_.families) {
      if (holder.first != no_node) match_family(holder, siblings);
    }
    return std::move(match_);
  }

 private:
  void join(std::size_t old_node, std::size_t new_node) {
    match_.later[old_node] = new_node;
    match_.earlier[new_node] = old_node;
  }

  bool is_free_before(std::size_t node) const { return !before_.is_named[node] && match_.later[node] == no_node; }
  bool is_free_now(std::size_t node) const { return !now_.is_named[node] && match_.earlier[node] == no_node; }

  void match_ids() {
    std::unordered_map<std::string_view, std::size_t> by_id;
    for (std::size_t node = 0; node < before_.nodes.size(); ++node) {
      if (before_.is_named[node]) by_id.emplace(before_.nodes[node].id, node);
    }
    for (std::size_t node = 0; node < now_.nodes.size(); ++node) {
      const auto found = by_id.find(now_.nodes[node].id);
      if (found != by_id.end() && now_.is_named[node]) join(found->second, node);
    }
  }

  void match_family(const Holder& holder, const Siblings& siblings) {
    const std::size_t old_parent = holder.first == no_node ? no_node : match_.earlier[holder.first];
    const Holder old_holder{old_parent, holder.second};
    const auto found = before_.families.find(old_holder);
    const bool was_there = found != before_.families.end() && (holder.first == no_node || old_parent != no_node);
    if (was_there) match_siblings(found->second, siblings);

    Siblings stayed;
    Siblings were;
    for (const std::size_t node : siblings) {
      const std::size_t old_node = match_.earlier[node];
      if (old_node == no_node) continue;
      match_.moved[node] = true;
      if (!was_there || before_.holder_of(old_node) != old_holder) continue;
      stayed.push_back(node);
      were.push_back(old_node);
    }
    for (const std::size_t place : longest_rise(were)) match_.moved[stayed[place]] = false;
  }

  void match_siblings(const Siblings& were, const Siblings& are) {
    // A number is more often an amount than a name.
    match_by(were, are, [](const Tree& tree, std::size_t node, std::size_t) -> std::optional<Digest> {
      const RecordedNode& each = tree.nodes[node];
      if (!each.item.starts_with('"')) return std::nullopt;
      return Hasher().add(each.item).add(each.type).digest();
    });
    // Twins must keep their turns, so what is alike at both ends, and then in the same place, goes first.
    const auto are_alike = [&](std::size_t old_node, std::size_t new_node) {
      if (is_free_before(old_node) && is_free_now(new_node) && before_.wholes[old_node] == now_.wholes[new_node]) {
        join(old_node, new_node);
      }
      return match_.later[old_node] == new_node;
    };
    const std::size_t shared = std::min(were.size(), are.size());
    std::size_t head = 0;
    while (head < shared && are_alike(were[head], are[head])) ++head;
    std::size_t tail = 1;
    while (head + tail <= shared && are_alike(were[were.size() - tail], are[are.size() - tail])) ++tail;
    for (std::size_t place = head; were.size() == are.size() && place < shared; ++place)
      are_alike(were[place], are[place]);

    match_by(were, are, [](const Tree& tree, std::size_t node, std::size_t) { return tree.wholes[node]; });
    match_by(were, are, [](const Tree& tree, std::size_t node, std::size_t gap) {
      const RecordedNode& each = tree.nodes[node];
      return (each.id.empty() ? Hasher().add(each.fingerprint).add(gap) : Hasher().add(each.id)).digest();
    });
    match_by(were, are, [](const Tree& tree, std::size_t node, std::size_t gap) {
      return Hasher().add(tree.nodes[node].type).add(gap).digest();
    });
  }

  /// Joins, in order, the free siblings that have the same key, if they have one. A node's gap is the old node that was
  /// matched last before it.
  template <class Key>
  void match_by(const Siblings& were, const Siblings& are, const Key& key_of) {
    std::multimap<Digest, std::size_t> waiting;
    std::size_t gap = no_node;
    for (const std::size_t node : were) {
      const std::optional<Digest> key = key_of(before_, node, gap);
      if (key && is_free_before(node)) waiting.emplace(*key, node);
      if (match_.later[node] != no_node) gap = node;
    }
    gap = no_node;
    for (const std::size_t node : are) {
      if (match_.earlier[node] != no_node) gap = match_.earlier[node];
      const std::optional<Digest> key = key_of(now_, node, gap);
      if (!key || !is_free_now(node)) continue;
      const auto [first, end] = waiting.equal_range(*key);
      if (first == end) continue;
      join(first->second, node);
      waiting.erase(first);
    }
  }

  Tree before_;
  Tree now_;
  NodeMatch match_;
};

std::string text_of_node(const RecordedNode& node) {
  constexpr std::size_t longest = 40;
  const spec::Value* const whole = node.keys.find("text");
  std::string text = whole != nullptr && whole->is_string() ? whole->string() : "";
  for (const spec::Value& span : node.keys.place_of("spans").items()) {
    if (span.place_of("text").is_string()) text += span.place_of("text").string();
  }
  return cut_after(text, longest);
}

std::string description_of(const RecordedNode& node) {
  std::string words = node.type;
  if (const std::string text = text_of_node(node); !text.empty()) words += ' ' + in_quotes(text);
  if (node.line > 0) words += fmt::format(" at line {}", node.line);
  return node.included_file.empty() ? words : words + " of " + node.included_file;
}

}  // namespace

NodeMatch match_nodes(const Record& before, const Record& now) {
  return Matcher(before.nodes, now.nodes, before.version > 1 && now.version > 1).match();
}

std::vector<std::string> names_of(const std::vector<RecordedNode>& nodes) {
  struct Ancestor {
    std::string place;
    std::string_view item;
    std::map<std::string_view, int> counts;
  };
  std::unordered_set<std::string_view> ids;
  for (const RecordedNode& node : nodes) ids.insert(node.id);
  std::vector<Ancestor> ancestors(1);
  std::vector<std::string> names;
  std::vector<std::string> places;
  std::unordered_map<std::string, int> times;
  for (const RecordedNode& node : nodes) {
    ancestors.resize(node.depth + 1);
    Ancestor& parent = ancestors.back();
    places.push_back(fmt::format("{}/{}/{}", parent.place, node.under, parent.counts[node.under]++));
    const std::string_view item = node.item.empty() ? parent.item : node.item;
    const std::string outer_id = node.id.substr(0, node.id.find('/'));
    const bool is_numbered = node.id.find('#') != std::string::npos || ids.contains(outer_id + "#2");
    names.push_back(node.id.empty() ? description_of(node) : node.id);
    if (!item.empty() && (node.id.empty() || is_numbered)) names.back() += fmt::format(" for {}", item);
    ++times[names.back()];
    ancestors.push_back({places.back(), item});
  }
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node].id.empty() && (nodes[node].line == 0 || times[names[node]] > 1))
      names[node] += " (" + places[node] + ')';
  }
  return names;
}

}  // namespace offstage::golden

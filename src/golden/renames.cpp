#include "golden/renames.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "golden/golden_path.hpp"

namespace offstage::golden {
namespace {

/// Past this many pairs of inputs, only those of one name are compared.
constexpr std::size_t max_pairs_compared = 1'000'000;

/// What a record of any version says of a picture, without its paths.
struct Likeness {
  std::vector<Digest> traits;  ///< Sorted.
  Digest whole;
  bool has_key;

  explicit Likeness(const Record& record) : has_key(!record.key.empty()) {
    Hasher content;
    const auto add = [&](Fingerprint fingerprint) {
      content.add(fingerprint);
      traits.push_back(Hasher().add(fingerprint).digest());
    };
    for (const std::size_t place : record.uses) add(record.ingredients[place].fingerprint);
    for (const RecordedNode& node : record.nodes) {
      add(node.fingerprint);
      traits.push_back(Hasher()
                           .add(node.type)
                           .add(node.bounds.x)
                           .add(node.bounds.y)
                           .add(node.bounds.width)
                           .add(node.bounds.height)
                           .digest());
      // An id outlasts the keys and the place, so it counts as much as both.
      if (!node.id.empty()) traits.insert(traits.end(), 2, Hasher().add(node.type).add(node.id).digest());
    }
    std::ranges::sort(traits);
    whole = content.digest();
  }

  /// From 0 to 1.
  double similarity_to(const Likeness& other) const {
    std::vector<Digest> shared;
    std::ranges::set_intersection(traits, other.traits, std::back_inserter(shared));
    return 2 * static_cast<double>(shared.size()) /
           static_cast<double>(std::max<std::size_t>(1, traits.size() + other.traits.size()));
  }
};

/// The goldens, or the tests.
class RenameSide {
 public:
  /// Those of one input that are not matched yet, by variant.
  using Group = std::map<std::string_view, std::size_t>;

  explicit RenameSide(std::span<const Unmatched> unmatched) : all(unmatched) {
    for (std::size_t place = 0; place < all.size(); ++place)
      groups[all[place].input].emplace(all[place].variant, place);
  }

  /// Null if it has no record.
  const Likeness* likeness_of(std::size_t place) {
    const auto [known, is_new] = likenesses_.try_emplace(place);
    if (const std::optional<Record> record = is_new ? all[place].record() : std::nullopt)
      known->second.emplace(*record);
    return known->second ? &*known->second : nullptr;
  }

  std::span<const Unmatched> all;
  std::map<std::filesystem::path, Group> groups;

 private:
  std::map<std::size_t, std::optional<Likeness>> likenesses_;
};

class RenameMatcher {
 public:
  RenameMatcher(std::span<const Unmatched> goldens, std::span<const Unmatched> tests)
      : goldens_(goldens), tests_(tests) {}

  std::map<std::size_t, std::size_t> match() && {
    for (auto& [input, tests] : tests_.groups) {
      if (const auto own = goldens_.groups.find(input); own != goldens_.groups.end()) match_rows(own->second, tests);
    }
    std::erase_if(tests_.groups, [](const auto& each) { return each.second.empty(); });
    std::erase_if(goldens_.groups, [&](const auto& each) {
      return each.second.empty() || !goldens_.all[each.second.begin()->second].is_input_gone;
    });
    std::set<const Group*> taken;
    for (const auto& [score, goldens, tests] : likely_pairs()) {
      if (taken.contains(goldens) || taken.contains(tests)) continue;
      taken.insert({goldens, tests});
      match_rows(*goldens, *tests);
    }
    return std::move(matches_);
  }

 private:
  using Group = RenameSide::Group;

  struct InputPair {
    double score = 0;
    Group* goldens = nullptr;
    Group* tests = nullptr;
  };

  /// The likeliest first.
  std::vector<InputPair> likely_pairs() {
    constexpr double min_score = 0.5;
    constexpr double score_of_name = 0.25;
    const bool compares_all = goldens_.groups.size() * tests_.groups.size() <= max_pairs_compared;
    std::multimap<std::string, std::pair<std::string, Group*>> rivals;
    for (auto& [input, goldens] : goldens_.groups)
      rivals.emplace(compares_all ? "" : input.filename().string(), std::pair(input.filename().string(), &goldens));
    std::vector<InputPair> pairs;
    for (auto& [input, tests] : tests_.groups) {
      const std::string name = input.filename();
      for (auto [each, end] = rivals.equal_range(compares_all ? "" : name); each != end; ++each) {
        const auto& [old_name, goldens] = each->second;
        const double score = similarity_between(*goldens, tests) + (old_name == name ? score_of_name : 0);
        if (score > min_score && pairs.size() < max_pairs_compared) pairs.push_back({score, goldens, &tests});
      }
    }
    std::ranges::stable_sort(pairs, std::greater(), &InputPair::score);
    return pairs;
  }

  /// Of the first picture that both have.
  double similarity_between(const Group& goldens, const Group& tests) {
    for (const auto& [variant, test] : tests) {
      auto golden = goldens.find(variant);
      if (golden == goldens.end()) golden = goldens.find(tests_.all[test].numbered_variant);
      if (golden == goldens.end()) continue;
      const Likeness* const was = goldens_.likeness_of(golden->second);
      const Likeness* const is = was != nullptr ? tests_.likeness_of(test) : nullptr;
      if (is != nullptr) return is->similarity_to(*was);
    }
    return 0;
  }

  /// A key says more than what a row holds, and that says more than its number.
  void match_rows(Group& goldens, Group& tests) {
    const auto variant = [](RenameSide& side, std::size_t place) { return side.all[place].variant; };
    const auto number = [&](RenameSide& side, std::size_t place) {
      if (&side == &tests_) return side.all[place].numbered_variant;
      // A key may look like a row's number.
      const Likeness* const likeness = side.likeness_of(place);
      return (likeness != nullptr && likeness->has_key ? "key " : "") + side.all[place].variant;
    };
    const auto content = [&](RenameSide& side, std::size_t place) {
      const Likeness* const likeness = side.likeness_of(place);
      const std::string& own = side.all[place].variant;
      return likeness == nullptr ? fmt::format("{}{}", &side == &tests_, own)
                                 : likeness->whole.hex() + own.substr(without_frame(own).size());
    };
    match_by(goldens, tests, variant);
    match_by(goldens, tests, content);
    match_by(goldens, tests, number);
  }

  template <class Key>
  void match_by(Group& goldens, Group& tests, const Key& key_of) {
    if (goldens.empty() || tests.empty()) return;
    std::multimap<std::string, std::size_t> waiting;
    for (const auto& golden : goldens) waiting.emplace(key_of(goldens_, golden.second), golden.second);
    std::erase_if(tests, [&](const auto& test) {
      const auto [first, end] = waiting.equal_range(key_of(tests_, test.second));
      if (first == end) return false;
      matches_.emplace(test.second, first->second);
      goldens.erase(goldens_.all[first->second].variant);
      waiting.erase(first);
      return true;
    });
  }

  RenameSide goldens_;
  RenameSide tests_;
  std::map<std::size_t, std::size_t> matches_;
};

}  // namespace

std::map<std::size_t, std::size_t> match_renames(std::span<const Unmatched> goldens, std::span<const Unmatched> tests) {
  return RenameMatcher(goldens, tests).match();
}

}  // namespace offstage::golden

#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace offstage {

/// A spelling hint compares a word with every known name. Where a file has a great many of both, this gives hints only
/// for the first words, so that the time does not grow with their product.
class HintBudget {
 public:
  /// What `search` makes of `word` among that many names, or nothing. A word that comes again gets the same.
  template <class Search>
  std::string hint(std::string_view word, std::size_t names, const Search& search) {
    constexpr std::size_t few_names = 64;
    constexpr std::size_t max_letters_compared = 5'000'000;
    if (names <= few_names) return search();
    std::pair key(std::string(word), names);
    if (const auto given = given_.find(key); given != given_.end()) return given->second;
    if (spent_ > max_letters_compared) return {};
    spent_ += (word.size() + 1) * names;
    return given_[std::move(key)] = search();
  }

 private:
  std::size_t spent_ = 0;
  std::map<std::pair<std::string, std::size_t>, std::string> given_;
};

}  // namespace offstage

#include "fuzz/mutate.hpp"

#include <algorithm>
#include <array>

namespace offstage::fuzz {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::array extremes{"0",   "1",    "2",    "0.5",   "0.9999999",  "1e-7",       "1e-40",     "1e-160",
                              "255", "256",  "999",  "16384", "65536",      "1000000",    "16777216",  "5e-324",
                              "1e9", "1e12", "1e39", "1e308", "2147483647", "2147483648", "4294967296"};

std::size_t below(std::size_t end, Seed seed) { return static_cast<std::size_t>(seed.uniform() * end); }

/// From a random place, and else from the start.
std::size_t find_any(std::string_view text, std::string_view wanted, Seed seed) {
  const std::size_t found = text.find(wanted, below(text.size(), seed));
  return found != none ? found : text.find(wanted);
}

/// Of the member that `text` starts with.
std::size_t member_length(std::string_view text) {
  int depth = 0;
  bool is_quoted = false;
  const auto* const end = std::ranges::find_if(text, [&](char letter) {
    is_quoted = is_quoted != (letter == '"');
    if (is_quoted) return false;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    return depth < 0 || (depth == 0 && letter == ',');
  });
  return end - text.begin();
}

}  // namespace

std::string with_extreme_number(std::string text, Seed seed) {
  constexpr std::string_view in_numbers = "0123456789.-";
  const std::size_t digit = text.find_first_of("0123456789", below(text.size(), seed));
  if (digit == none) return text;
  const std::size_t start = text.find_last_not_of(in_numbers, digit) + 1;
  const std::size_t end = text.find_first_not_of("0123456789.-e", digit);
  const std::string sign = below(4, seed.with("sign")) == 0 ? "-" : "";
  return text.replace(start, end - start, sign + extremes[below(extremes.size(), seed.with("number"))]);
}

std::string with_grafted_member(std::string text, std::string_view donor, Seed seed) {
  const std::size_t key_end = find_any(donor, "\":", seed);
  const std::size_t start = key_end == none || key_end == 0 ? none : donor.rfind('"', key_end - 1);
  if (start == none) return text;
  const std::string member(donor.substr(start, member_length(donor.substr(start))));
  if (const std::size_t same = find_any(text, donor.substr(start, key_end + 2 - start), seed.with(1)); same != none)
    return text.replace(same, member_length(std::string_view(text).substr(same)), member);
  const std::size_t beside = find_any(text, "\"type\":", seed.with(2));
  return text.insert(beside != none ? beside : text.find('{') + 1, member + ',');
}

}  // namespace offstage::fuzz

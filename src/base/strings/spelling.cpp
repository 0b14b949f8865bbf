#include "base/strings/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace offstage {
namespace {

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(older, previous);
    std::swap(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string_view> nearest_names(std::string_view word, std::span<const std::string_view> known) {
  constexpr std::size_t max_names = 3;
  constexpr std::size_t longest_word = 256;
  constexpr std::size_t shortest_part = 3;
  if (word.size() > longest_word) return {};

  const std::string typed = lower_case(word);
  const std::size_t allowed = std::max<std::size_t>(1, (typed.size() + 1) / 3);
  std::size_t best = allowed + 1;
  std::vector<std::string_view> nearest;
  for (const std::string_view name : known) {
    if (name.size() > longest_word) continue;
    const std::string candidate = lower_case(name);
    std::size_t distance = edit_distance(typed, candidate);
    const bool overlaps = std::min(typed.size(), candidate.size()) >= shortest_part &&
                          (candidate.find(typed) != std::string::npos || typed.find(candidate) != std::string::npos);
    if (distance > allowed && !overlaps) continue;
    distance = std::min(distance, allowed + 1);
    if (distance < best) nearest.clear();
    best = std::min(best, distance);
    if (distance == best && nearest.size() < max_names) nearest.push_back(name);
  }
  return nearest;
}

std::string spelling_hint(std::string_view word, std::span<const std::string_view> known) {
  const std::vector<std::string_view> nearest = nearest_names(word, known);
  return nearest.empty() ? "" : fmt::format("; did you mean {}?", alternatives(nearest));
}

std::string alternatives(std::span<const std::string_view> names) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 == names.size() ? " or " : ", ";
    text += in_quotes(names[i]);
  }
  return text;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 200;
  std::string shown = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool starts_character = (byte & 0xC0U) != 0x80U;
    if (shown.size() > (starts_character ? longest : longest + 3)) return shown + "...\"";
    if (letter == '\n') {
      shown += "\\n";
    } else if (byte < 0x20 || byte == 0x7F) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += letter;
    }
  }
  return shown + '"';
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lowered;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

}  // namespace offstage

#include "passes/glsl/tokens.hpp"

#include <algorithm>
#include <array>

namespace offstage::passes::glsl {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_letter(char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::size_t token_length(std::string_view text) {
  constexpr std::array<std::string_view, 8> pairs{"&&", "||", "==", "!=", "<=", ">=", "<<", ">>"};
  if (!is_word_letter(text.front())) return std::ranges::count(pairs, text.substr(0, 2)) > 0 ? 2 : 1;
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_letter) - text.begin());
}

}  // namespace

std::vector<Token> take_line(std::string_view& text, int& line) {
  const auto skip = [&](std::size_t count) {
    const std::string_view skipped = text.substr(0, count);
    line += static_cast<int>(std::ranges::count(skipped, '\n'));
    text.remove_prefix(skipped.size());
  };
  std::vector<Token> tokens;
  while (!text.empty() && text.front() != '\n') {
    if (text.starts_with("//")) {
      while (!text.empty() && text.front() != '\n') skip(text.starts_with("\\\n") ? 2 : 1);
    } else if (text.starts_with("/*")) {
      skip(std::min(text.find("*/", 2), text.size()) + 2);
    } else if (text.starts_with("\\\n")) {
      skip(2);
    } else if (static_cast<unsigned char>(text.front()) <= ' ') {
      skip(1);
    } else {
      tokens.push_back({text.substr(0, token_length(text)), line});
      skip(tokens.back().text.size());
    }
  }
  skip(1);
  return tokens;
}

std::string with_insertions(std::string_view text, const Insertions& insertions) {
  std::string result;
  std::size_t copied = 0;
  for (const auto& [place, insertion] : insertions) {
    result.append(text, copied, place - copied).append(insertion);
    copied = place;
  }
  return result.append(text, copied);
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, text) > 0;
}

int numbers_in_type(std::string_view name) {
  if (is_one_of(name, {"float", "int", "uint", "bool"})) return 1;
  const std::size_t size = name.find_first_of("234");
  if (size == std::string_view::npos || name.find_first_not_of("234x", size) != std::string_view::npos) return 0;
  const std::string_view kind = name.substr(0, size);
  if (kind == "mat") return (name[size] - '0') * (name.back() - '0');
  return is_one_of(kind, {"vec", "ivec", "uvec", "bvec"}) ? name[size] - '0' : 0;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_word_letter);
}

}  // namespace offstage::passes::glsl

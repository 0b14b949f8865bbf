#include "scene/template/placeholders.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::scene {
namespace {

/// Where the placeholder at the start of `text` closes: at the first `}}` that is not in a closed string.
std::size_t closing_braces(std::string_view text) {
  const std::size_t first = text.find("}}");
  // A quote that follows anything else is part of a name or a key.
  constexpr std::string_view before_strings = "{ \t\r\n([,=<>+";
  const std::size_t end = std::min(text.size(), limits::expression_bytes);
  char quote = 0;
  for (std::size_t at = 2; at < end && first < end; ++at) {
    const char letter = text[at];
    if (quote == 0 && text.substr(at, 2) == "}}") return at;
    if (quote != 0 && letter == '\\') {
      ++at;
    } else if (quote != 0) {
      quote = letter == quote ? '\0' : quote;
    } else if ((letter == '\'' || letter == '"') && before_strings.find(text[at - 1]) != std::string_view::npos) {
      quote = letter;
    }
  }
  return first;
}

/// A name and any keys after dots, if the source starts with a name that is known.
std::optional<Expression> as_path(std::string_view source, const Vocabulary& vocabulary, Expression::Kind step) {
  const std::string_view name = vocabulary.declares(source) ? source : source.substr(0, source.find('.'));
  if (!vocabulary.declares(name) && !is_given_by_each(name)) return std::nullopt;
  if (std::ranges::count(source, '.') > limits::nesting) return std::nullopt;
  Expression path = name_expression(name, 0, vocabulary);
  for (std::size_t at = name.size() + 1; at <= source.size(); at += path.word.size() + 1) {
    Expression key{step, at, std::string(source.substr(at, source.find('.', at) - at))};
    key.is_fixed = path.is_fixed;
    key.operands.push_back(std::move(path));
    path = std::move(key);
  }
  return path;
}

bool has_operator(std::string_view source) {
  constexpr std::array words{" - ", " and ", " or ", " if "};
  return source.find_first_of("+*/%<>=!|&?()[]") != std::string_view::npos ||
         std::ranges::any_of(words, [&](const char* word) { return source.find(word) != std::string_view::npos; });
}

Placeholder parse_placeholder(std::string_view source, Vocabulary& vocabulary) {
  Placeholder parsed;
  const auto is_plain = [](char letter) { return letter == '.' || is_word_letter(letter); };
  if (vocabulary.declares(source) || std::ranges::all_of(source, is_plain)) {
    parsed.expression = as_path(source, vocabulary, Expression::Kind::key);
    if (parsed.expression) return parsed;
  }
  parsed.path = as_path(source, vocabulary, Expression::Kind::own_key);
  parsed.is_likely_path = parsed.path && !has_operator(source);
  try {
    parsed.expression = parse_expression(source, vocabulary);
  } catch (const Mistake& mistake) {
    parsed.mistake = mistake;
  }
  return parsed;
}

}  // namespace

void Placeholders::set_params(NameSet params) {
  if (params != vocabulary_.params) ++scope_;
  vocabulary_.params = std::move(params);
}

Piece Placeholders::take_piece(std::string_view& rest, spec::Home home) {
  const auto take = [&](std::size_t size) {
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  };
  if (rest.starts_with("{{{{")) return {take(4).substr(2)};
  if (rest.starts_with("{{{")) return {take(1)};
  if (!rest.starts_with("{{")) return {take(rest.find("{{"))};
  const std::size_t end = closing_braces(rest);
  if (end == std::string_view::npos) return {take(end), &unclosed_};
  const std::string_view inside = take(end + 2).substr(2, end - 2);
  const std::string_view source = trimmed(inside).empty() ? inside : trimmed(inside);
  const auto [known, is_new] = parsed_.try_emplace({scope_, home, source});
  if (is_new) known->second = parse_placeholder(source, vocabulary_);
  return {source, &known->second};
}

std::span<const Piece> Placeholders::add(const spec::Value& string) {
  std::vector<Piece>& pieces = pieces_[&string];
  for (std::string_view rest = string.string(); !rest.empty();) pieces.push_back(take_piece(rest, string.home()));
  return pieces;
}

const Piece* Placeholders::lone_in(const spec::Value& value) const {
  if (!holds_braces(value)) return nullptr;
  const std::span<const Piece> pieces = pieces_of(value);
  return pieces.size() == 1 && pieces.front().placeholder != nullptr ? pieces.data() : nullptr;
}

}  // namespace offstage::scene

#pragma once

#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings/hint_budget.hpp"
#include "data/datum.hpp"

namespace offstage::scene {

struct Function;

/// What stands between a placeholder's braces, parsed.
struct Expression {
  enum class Kind : std::uint8_t {
    literal,
    name,
    key,      ///< Of an object, or of each object in a list.
    own_key,  ///< Never of a list's items.
    index,
    negative,
    arithmetic,
    comparison,
    both,
    either,
    opposite,
    choice,  ///< Its operands are in the order of `x if c else y`.
    call     ///< Of a function or a filter.
  };

  Kind kind = Kind::literal;
  std::size_t at = 0;  ///< Bytes from the start of the source.
  std::string word;    ///< The name, key or operator.
  std::vector<Expression> operands;
  data::Datum literal;
  const Function* function = nullptr;
  int depth = 0;
  bool is_fixed = true;  ///< It reads no item, index or parameter.
};

/// What is wrong at one byte of an expression.
struct Mistake : std::runtime_error {
  Mistake(std::size_t where, const std::string& message, bool is_limit = false)
      : std::runtime_error(message), at(where), is_past_limit(is_limit) {}

  std::size_t at;
  bool is_past_limit;
};

using NameSet = std::set<std::string, std::less<>>;

/// The names that an expression may use. One that is declared is never split at its hyphens, dots or spaces.
struct Vocabulary {
  NameSet variables;
  NameSet params;  ///< Of the definition that holds the expression.
  NameSet keys;    ///< In the defaults of both.
  HintBudget hints;

  bool declares(std::string_view name) const { return variables.contains(name) || params.contains(name); }
};

inline bool is_given_by_each(std::string_view name) { return name == "item" || name == "index"; }
/// Letters of any script, digits and the underscore.
bool is_word_letter(char letter);

/// Throws a Mistake.
Expression parse_expression(std::string_view source, Vocabulary& vocabulary);
Expression name_expression(std::string_view name, std::size_t at, const Vocabulary& vocabulary);

}  // namespace offstage::scene

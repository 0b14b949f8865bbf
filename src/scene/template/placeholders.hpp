#pragma once

#include <string_view>
#include <vector>

#include "base/hint_budget.hpp"
#include "data/variables.hpp"

namespace offstage::scene {

/// A run of a template's string.
struct Piece {
  enum class Kind : std::uint8_t { text, placeholder, unclosed };

  Kind kind = Kind::text;
  std::string_view text;  ///< For a placeholder, what is between its braces.
};

inline bool holds_braces(const spec::Value& value) {
  return value.is_string() && value.string().find("{{") != std::string::npos;
}

/// Removes the first piece from `rest`, which is not empty.
Piece take_piece(std::string_view& rest);
/// What is between the braces of a string that is only a placeholder; else nothing.
std::string_view lone_placeholder(const spec::Value& value);

/// What placeholders stand for at one place in a template.
class Bindings {
 public:
  /// One turn of an `each`.
  struct Turn {
    const data::Datum* item;
    data::Datum index;
  };
  struct Found {
    const data::Datum* value = nullptr;
    const data::Datum* parent = nullptr;  ///< With no value: what lacks `key`, or null if the name is unknown.
    std::string_view key;
  };

  explicit Bindings(const data::Values& values) : values_(values) {}

  /// `path` is a name, and any keys after dots.
  Found find(std::string_view path);
  /// Whether `path` starts with a variable's name, or with one that an `each` gives.
  bool may_know(std::string_view path) const;
  /// Why `path` was not found.
  std::string explain(std::string_view path, const Found& found);

  std::vector<Turn> turns;  ///< The innermost is last.
  /// The fewest turns that were open when `item` or `index` was last asked for. Its user resets it.
  std::size_t outermost_turn_read = SIZE_MAX;

 private:
  const data::Values& values_;
  HintBudget hints_;
};

}  // namespace offstage::scene

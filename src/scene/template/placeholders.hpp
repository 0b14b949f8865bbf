#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "scene/template/expression.hpp"

namespace offstage::scene {

/// What is between one pair of braces. It has an expression or a mistake.
struct Placeholder {
  /// A key may hold any character, as in `item.Price (EUR)`. This reads it so, and counts if the value has that key.
  std::optional<Expression> path;
  bool is_likely_path = false;  ///< It has no operator but hyphens.
  std::optional<Expression> expression;
  std::optional<Mistake> mistake;
};

/// A run of a template's string.
struct Piece {
  std::string_view text;  ///< It lies in that string. For a placeholder, it is what is between the braces.
  const Placeholder* placeholder = nullptr;
};

inline bool holds_braces(const spec::Value& value) {
  return value.is_string() && value.string().find("{{") != std::string::npos;
}

/// The strings of a document that hold braces, each parsed once. It points into the document.
class Placeholders {
 public:
  /// Those that are added next are in a definition with these parameters.
  void set_params(NameSet params);
  Vocabulary& vocabulary() { return vocabulary_; }

  std::span<const Piece> add(const spec::Value& string);
  /// The string was added.
  std::span<const Piece> pieces_of(const spec::Value& string) const { return pieces_.at(&string); }
  /// Null unless the value is a string that is only a placeholder.
  const Piece* lone_in(const spec::Value& value) const;

 private:
  Piece take_piece(std::string_view& rest, spec::Home home);

  Vocabulary vocabulary_;
  int scope_ = 0;
  const Placeholder unclosed_{.mistake = Mistake(0, "this {{ is never closed; write {{{{ for a plain {{")};
  std::map<std::tuple<int, spec::Home, std::string_view>, Placeholder> parsed_;
  std::unordered_map<const spec::Value*, std::vector<Piece>> pieces_;
};

}  // namespace offstage::scene

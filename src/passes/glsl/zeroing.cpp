#include "passes/glsl/zeroing.hpp"

#include <cstddef>

namespace offstage::passes::glsl {
namespace {

class Zeroer {
 public:
  Zeroer(Tokens code, std::string_view text) : code_(code), text_(text) {}

  Insertions insertions() && {
    int depth = 0;
    for (std::size_t i = 0; i < code_.size(); ++i) {
      if (at(i) == "{" && holds_members(i, depth)) {
        while (i < code_.size() && at(i) != "}") ++i;
      } else if (is_one_of(at(i), {"{", "}"})) {
        depth += at(i) == "{" ? 1 : -1;
      } else if (at(i) == "out" && at(i - 2) == "mainImage" && code_[i].is_written) {
        insertions_[place_of(i)] = "in";
      } else if (numbers_in_type(at(i)) > 0 && starts_statement(i) && at(i + 2) != "(") {
        zero_declarators(i);
      }
    }
    return insertions_;
  }

 private:
  /// Empty beyond either end.
  std::string_view at(std::size_t i) const { return i < code_.size() ? code_[i].text : ""; }
  std::size_t place_of(std::size_t i) const { return static_cast<std::size_t>(at(i).data() - text_.data()); }

  /// Whether the brace opens a struct or a uniform block.
  bool holds_members(std::size_t i, int depth) const {
    return at(i - 1) == "struct" || at(i - 2) == "struct" || (depth == 0 && at(i - 1) != ")");
  }

  bool starts_statement(std::size_t i) const {
    if (is_one_of(at(i - 1), {"lowp", "mediump", "highp"})) --i;
    return is_one_of(at(i - 1), {"", ";", "{", "}"}) || at(i - 2) == "for";
  }

  void zero_declarators(std::size_t type) {
    int depth = 0;
    for (std::size_t i = type + 1; depth >= 0 && !is_one_of(at(i), {"", ";", "{"}); ++i) {
      if (is_one_of(at(i), {"(", "["})) ++depth;
      if (is_one_of(at(i), {")", "]"})) --depth;
      const bool is_name = depth == 0 && (i == type + 1 || at(i - 1) == ",") && is_identifier(at(i));
      if (is_name && code_[i].is_written && is_one_of(at(i + 1), {",", ";"}))
        insertions_[place_of(i) + at(i).size()] = "=" + std::string(at(type)) + "(0)";
      if (i == type + 1 && !is_name) return;
    }
  }

  Tokens code_;
  std::string_view text_;
  Insertions insertions_;
};

}  // namespace

Insertions zeroing_of(Tokens code, std::string_view text) { return Zeroer(code, text).insertions(); }

}  // namespace offstage::passes::glsl

#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Just enough of GLSL to find what a file declares, which a driver tells only of what it has not optimised away.
// Mistakes in the language are left for the driver to find.
namespace offstage::passes::glsl {

struct Token {
  std::string_view text;
  int line = 0;
  bool is_written = true;  ///< False if a macro put it there.
};
using Tokens = std::span<const Token>;

/// Names and the text that they stand for.
using Defines = std::map<std::string, std::string>;
using Constants = std::map<std::string_view, std::int64_t>;

/// It points into the text and the defines.
struct Preprocessed {
  std::vector<Token> code;               ///< Of the branches that are taken. Macros without arguments are expanded.
  std::set<std::string_view> words;      ///< Every identifier outside comments, taken or not.
  std::set<std::string_view> in_macros;  ///< Those in the bodies of macros that take arguments.
  std::string extensions;                ///< The `#extension` lines that are taken, each after its own `#line`.
  std::string rest;                      ///< The text, with those and `#version` and `#line` blanked.
};

/// Lines end in LF. Macros that expand past a limit are bad input.
Preprocessed preprocess(std::string_view text, const Defines& defines);

/// What to put into a text, by place. None holds a line break, so no line moves.
using Insertions = std::map<std::size_t, std::string>;
std::string with_insertions(std::string_view text, const Insertions& insertions);

bool is_identifier(std::string_view text);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);
/// 0 unless it names a number, a vector or a matrix.
int numbers_in_type(std::string_view name);

/// The value of a constant expression of whole numbers, if it is one.
std::optional<std::int64_t> evaluate(Tokens tokens, const Constants& constants);

}  // namespace offstage::passes::glsl

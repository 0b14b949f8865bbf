#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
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

using Constants = std::map<std::string_view, std::int64_t>;

/// Takes one line from `text`. A backslash or a comment can carry it over several of the file's, which `line` counts.
std::vector<Token> take_line(std::string_view& text, int& line);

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

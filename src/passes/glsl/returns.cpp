#include "passes/glsl/returns.hpp"

#include <fmt/format.h>

#include <cstddef>

namespace offstage::passes::glsl {

Insertions return_checks_of(const Preprocessed& plain, std::string_view text) {
  // Such macros are not expanded here, so the braces that are seen may not pair up as they really do.
  if (plain.in_macros.contains("{") || plain.in_macros.contains("}")) return {};
  const Tokens code = plain.code;
  const auto at = [&](std::size_t i) { return i < code.size() ? code[i].text : ""; };
  Insertions checks;
  int braces = 0;
  int parentheses = 0;
  std::string_view type;  // What stands before the name that opened the last parentheses outside any braces.
  bool owes_value = false;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (at(i) == "(" && parentheses++ == 0 && braces == 0) type = at(i - 2);
    if (at(i) == ")") --parentheses;
    if (at(i) == "{" && braces++ == 0)
      owes_value = at(i - 1) == ")" && type != "void" && (is_identifier(type) || type == "]");
    if (at(i) == "return" && braces == 1 && is_one_of(at(i - 1), {";", "{", "}"})) owes_value = false;
    if (at(i) == "}" && --braces == 0 && owes_value && code[i].is_written && is_one_of(at(i - 1), {";", "}"})) {
      checks[static_cast<std::size_t>(at(i).data() - text.data())] =
          fmt::format("offstage_unreturned={};", code[i].line);
    }
  }
  return checks;
}

}  // namespace offstage::passes::glsl

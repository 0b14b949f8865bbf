#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "passes/glsl/tokens.hpp"

namespace offstage::passes::glsl {

/// Names and the text that they stand for.
using Defines = std::map<std::string, std::string>;

/// It points into the text and the defines.
struct Preprocessed {
  std::vector<Token> code;               ///< Of the branches that are taken. Macros without arguments are expanded.
  std::set<std::string_view> words;      ///< Every identifier outside comments, taken or not.
  std::set<std::string_view> in_macros;  ///< Those in the bodies of macros that take arguments.
  std::set<std::string_view> defined;    ///< The macros that the text defines in branches that are taken.
  std::string extensions;                ///< The `#extension` lines that are taken, each after its own `#line`.
  std::string rest;                      ///< The text, with those and `#version` and `#line` blanked.
};

/// Lines end in LF. Macros that expand past a limit are bad input.
Preprocessed preprocess(std::string_view text, const Defines& defines);

/// One line as the preprocessor sees it, which a backslash or a comment may carry over several.
struct LogicalLine {
  std::string_view text;  ///< With its line break, if it has one.
  int number = 0;
  Tokens directive;  ///< What follows the `#`, if it has one and lies in a branch that is taken.
};
using LineVisitor = std::function<void(const LogicalLine& line, const std::function<void(std::string_view)>& enter)>;
/// Visits each line, following macros and branches. The visitor may `enter` another text, whose lines then come next.
/// That text must outlive the whole call.
void visit_lines(std::string_view text, const Defines& defines, const LineVisitor& visit);

}  // namespace offstage::passes::glsl

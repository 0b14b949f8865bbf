#include "passes/glsl/declarations.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::passes::glsl {
namespace {

/// In the names and types of all variables and members. Lists and nested structs multiply those of a small file.
constexpr std::size_t max_name_bytes = 8 * limits::text_bytes;

/// How many tokens come before the first `stop` that is outside all brackets opened among them.
std::size_t count_before(Tokens tokens, std::string_view stop) {
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view text = tokens[i].text;
    if (depth <= 0 && text == stop) return i;
    if (text == "(" || text == "[" || text == "{") ++depth;
    if (text == ")" || text == "]" || text == "}") --depth;
  }
  return tokens.size();
}

/// Takes those tokens, and drops `stop`.
Tokens take_until(Tokens& tokens, std::string_view stop) {
  const Tokens taken = tokens.first(count_before(tokens, stop));
  tokens = tokens.subspan(std::min(taken.size() + 1, tokens.size()));
  return taken;
}

bool take(Tokens& tokens, std::string_view text) {
  if (tokens.empty() || tokens.front().text != text) return false;
  tokens = tokens.subspan(1);
  return true;
}

std::string_view take_name(Tokens& tokens) {
  const std::string_view name = tokens.empty() ? "" : tokens.front().text;
  return is_identifier(name) && take(tokens, name) ? name : "";
}

class DeclarationReader {
 public:
  Declarations run(Tokens code) && {
    while (!code.empty()) read_item(code);
    return std::move(found_);
  }

 private:
  void read_item(Tokens& code) {
    const Tokens start = code;
    const Token first = code.front();
    code = code.subspan(1);
    if (first.text == "uniform") {
      for (const Uniform& each : read_variables(take_until(code, ";"))) add(each, found_.uniforms);
      return;
    }
    if (first.text == "struct") {
      read_struct(code);
    } else if (first.text == "const") {
      read_variables(take_until(code, ";"), true);
    } else if (first.text == "in" || first.text == "varying") {
      found_.varying_line = first.line;
    } else if (first.text == "{") {
      take_until(code, "}");
    } else if (is_identifier(first.text) && take(code, "(")) {
      take_until(code, ")");
      if (!code.empty() && code.front().text == "{") found_.functions[std::string(first.text)] = first.line;
    }
    for (const Token& token : start.first(start.size() - code.size())) found_.mentioned.insert(token.text);
  }

  std::string_view read_struct(Tokens& code) {
    const std::string_view name = take_name(code);
    if (!take(code, "{")) return name;
    std::vector<Uniform> members;
    for (Tokens body = take_until(code, "}"); !body.empty();) {
      for (const Uniform& each : read_variables(take_until(body, ";"), false, false)) add(each, members);
    }
    structs_[std::string(name)] = std::move(members);
    return name;
  }

  /// `highp vec2 a, b[3] = …`
  std::vector<Uniform> read_variables(Tokens rest, bool are_constant = false, bool may_define_struct = true) {
    for (const std::string_view precision : {"lowp", "mediump", "highp"}) take(rest, precision);
    Uniform common{.type =
                       std::string(may_define_struct && take(rest, "struct") ? read_struct(rest) : take_name(rest))};
    read_length(rest, common);
    std::vector<Uniform> variables;
    while (!rest.empty()) {
      Tokens one = take_until(rest, ",");
      Uniform variable = common;
      variable.line = one.empty() ? 0 : one.front().line;
      const std::string_view name = take_name(one);
      if (name.empty()) break;
      variable.name = name;
      read_length(one, variable);
      variable.has_initialiser = take(one, "=");
      if (const auto value = evaluate(one, constants_); value && are_constant) constants_[name] = *value;
      weigh(variable);
      variables.push_back(std::move(variable));
    }
    return variables;
  }

  void read_length(Tokens& rest, Uniform& variable) const {
    if (!take(rest, "[")) return;
    variable.is_array = true;
    variable.length =
        static_cast<std::size_t>(std::max<std::int64_t>(0, evaluate(take_until(rest, "]"), constants_).value_or(0)));
  }

  void weigh(const Uniform& variable) {
    if (name_bytes_ += variable.name.size() + variable.type.size(); name_bytes_ > max_name_bytes)
      throw bad_input("the names of its variables come to more than the limit of {} bytes", max_name_bytes);
  }

  /// A struct goes in member by member.
  void add(const Uniform& variable, std::vector<Uniform>& list) {
    const auto members = structs_.find(variable.type);
    if (members == structs_.end() || members->second.empty()) return list.push_back(variable);
    for (std::size_t i = 0; i < (variable.is_array ? variable.length : 1); ++i) {
      for (Uniform member : members->second) {
        member.name = variable.name + (variable.is_array ? fmt::format("[{}].", i) : ".") + member.name;
        member.has_initialiser = variable.has_initialiser;
        member.line = variable.line;
        weigh(member);
        list.push_back(std::move(member));
      }
      if (list.size() > limits::shader_uniforms)
        throw bad_input("it has more uniforms than the limit of {}", limits::shader_uniforms);
    }
  }

  Declarations found_;
  Constants constants_;
  std::size_t name_bytes_ = 0;
  std::map<std::string, std::vector<Uniform>> structs_;
};

}  // namespace

Declarations declarations_in(Tokens code) { return DeclarationReader().run(code); }

}  // namespace offstage::passes::glsl

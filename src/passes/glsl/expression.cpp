#include <algorithm>
#include <array>
#include <charconv>

#include "base/limits.hpp"
#include "passes/glsl/tokens.hpp"

namespace offstage::passes::glsl {
namespace {

using Whole = std::int64_t;

struct Operator {
  std::string_view sign;
  int rank;
  Whole (*apply)(Whole, Whole);
};

constexpr std::array<Operator, 18> operators{{
    {"||", 1, [](Whole a, Whole b) -> Whole { return a != 0 || b != 0 ? 1 : 0; }},
    {"&&", 2, [](Whole a, Whole b) -> Whole { return a != 0 && b != 0 ? 1 : 0; }},
    {"|", 3, [](Whole a, Whole b) { return a | b; }},
    {"^", 4, [](Whole a, Whole b) { return a ^ b; }},
    {"&", 5, [](Whole a, Whole b) { return a & b; }},
    {"==", 6, [](Whole a, Whole b) -> Whole { return a == b ? 1 : 0; }},
    {"!=", 6, [](Whole a, Whole b) -> Whole { return a != b ? 1 : 0; }},
    {"<", 7, [](Whole a, Whole b) -> Whole { return a < b ? 1 : 0; }},
    {">", 7, [](Whole a, Whole b) -> Whole { return a > b ? 1 : 0; }},
    {"<=", 7, [](Whole a, Whole b) -> Whole { return a <= b ? 1 : 0; }},
    {">=", 7, [](Whole a, Whole b) -> Whole { return a >= b ? 1 : 0; }},
    {"<<", 8, [](Whole a, Whole b) { return a << (b & 31); }},
    {">>", 8, [](Whole a, Whole b) { return a >> (b & 31); }},
    {"+", 9, [](Whole a, Whole b) { return a + b; }},
    {"-", 9, [](Whole a, Whole b) { return a - b; }},
    {"*", 10, [](Whole a, Whole b) { return a * b; }},
    {"/", 10, [](Whole a, Whole b) { return b == 0 ? 0 : a / b; }},
    {"%", 10, [](Whole a, Whole b) { return b == 0 ? 0 : a % b; }},
}};

std::optional<Whole> literal(std::string_view text) {
  if (text.ends_with('u') || text.ends_with('U')) text.remove_suffix(1);
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  const int usual_base = text.starts_with('0') ? 8 : 10;
  if (is_hex) text.remove_prefix(2);
  std::int32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, is_hex ? 16 : usual_base);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

struct ConstantParser {
  Tokens rest;
  const Constants& constants;

  std::string_view take() {
    if (rest.empty()) return {};
    const std::string_view text = rest.front().text;
    rest = rest.subspan(1);
    return text;
  }

  std::optional<Whole> operand(int depth) {
    if (depth > limits::nesting) return std::nullopt;
    const std::string_view text = take();
    if (text == "(") {
      const auto inner = expression(0, depth + 1);
      return take() == ")" ? inner : std::nullopt;
    }
    if (text != "-" && text != "+" && text != "!" && text != "~") {
      return constants.contains(text) ? constants.at(text) : literal(text);
    }
    const auto inner = operand(depth + 1);
    if (!inner || text == "+") return inner;
    if (text == "!") return *inner == 0 ? 1 : 0;
    return text == "-" ? -*inner : ~*inner;
  }

  /// As far as operators bind more tightly than `rank`.
  std::optional<Whole> expression(int rank, int depth) {
    std::optional<Whole> left = operand(depth);
    while (left && !rest.empty()) {
      const auto* const next = std::ranges::find(operators, rest.front().text, &Operator::sign);
      if (next == operators.end() || next->rank <= rank) break;
      take();
      const auto right = expression(next->rank, depth + 1);
      if (!right) return std::nullopt;
      left = static_cast<std::int32_t>(next->apply(*left, *right));
    }
    return left;
  }
};

}  // namespace

std::optional<std::int64_t> evaluate(Tokens tokens, const Constants& constants) {
  ConstantParser parser{tokens, constants};
  const auto value = parser.expression(0, 0);
  return parser.rest.empty() ? value : std::nullopt;
}

}  // namespace offstage::passes::glsl

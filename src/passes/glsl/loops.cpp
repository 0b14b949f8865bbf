#include "passes/glsl/loops.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <vector>

namespace offstage::passes::glsl {
namespace {

/// 1 if `step` raises `counter` by a fixed amount, -1 if it lowers it, and otherwise 0.
int direction_of(Tokens step, std::string_view counter) {
  if (step.size() < 3) return 0;
  const std::string_view sign = step[1].text;
  const auto spells = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::equal(step.first(3), words, {}, &Token::text);
  };
  const Tokens amount = step.subspan(3);
  const auto is_digits = [](const Token& part) { return part.text.find_first_not_of(".0123456789") == part.text.npos; };
  const auto is_nonzero = [](const Token& part) { return part.text.find_first_not_of(".0") != part.text.npos; };
  const bool is_fixed = amount.empty() ? spells({counter, sign, sign}) || spells({sign, sign, counter})
                                       : spells({counter, sign, "="}) && std::ranges::all_of(amount, is_digits) &&
                                             std::ranges::any_of(amount, is_nonzero);
  if (!is_fixed || !is_one_of(sign, {"+", "-"})) return 0;
  return sign == "+" ? 1 : -1;
}

/// The loops of one directive, or of the lines between two.
class LoopFinder {
 public:
  explicit LoopFinder(Tokens code) : code_(code), closers_(code.size(), code.size()), statement_ends_(closers_) {
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < code.size(); ++i) {
      if (is_one_of(at(i), {"(", "{"})) open.push_back(i);
      if (is_one_of(at(i), {")", "}"}) && !open.empty()) {
        closers_[open.back()] = i;
        open.pop_back();
      }
      if (is_written_to(i)) writes_[at(i)].push_back(i);
    }
    for (std::size_t i = code.size(); i-- > 0;) {
      if (at(i) == ";") {
        statement_ends_[i] = i;
      } else {
        statement_ends_[i] = at(i) == "{" ? closers_[i] : statement_end(after(i));
      }
    }
  }

  /// The condition of the loop whose keyword is at `i`, if there is one there and it needs a guard. It may be empty.
  std::optional<Tokens> unsure_condition(std::size_t i) const {
    if (!is_one_of(at(i), {"for", "while"}) || at(i + 1) != "(" || at(closers_[i + 1]) != ")") return std::nullopt;
    const std::size_t close = closers_[i + 1];
    std::vector<std::size_t> marks{i + 1};
    for (std::size_t k = i + 2; k < close; k = after(k)) {
      if (at(k) == ";") marks.push_back(k);
    }
    marks.push_back(close);
    const auto part = [&](std::size_t n) { return code_.subspan(marks[n] + 1, marks[n + 1] - marks[n] - 1); };
    if (at(i) == "while") return part(0).empty() ? std::nullopt : std::optional(part(0));
    if (marks.size() != 4 || counts_to_bound(part(1), part(2), close + 1)) return std::nullopt;
    return part(1);
  }

 private:
  std::string_view at(std::size_t i) const { return i < code_.size() ? code_[i].text : ""; }
  std::size_t after(std::size_t i) const { return (is_one_of(at(i), {"(", "{"}) ? closers_[i] : i) + 1; }
  std::size_t statement_end(std::size_t i) const { return i < code_.size() ? statement_ends_[i] : code_.size(); }

  bool is_written_to(std::size_t i) const {
    const auto is_step = [&](std::size_t k) { return is_one_of(at(k), {"+", "-"}) && at(k + 1) == at(k); };
    return is_identifier(at(i)) && (at(i + 1) == "=" || at(i + 2) == "=" || is_step(i + 1) || is_step(i - 2));
  }

  bool counts_to_bound(Tokens condition, Tokens step, std::size_t body) const {
    if (condition.size() < 3 || std::ranges::count(condition, "||", &Token::text) > 0) return false;
    const std::string_view counter = condition[0].text;
    const int direction = direction_of(step, counter);
    const bool nears_bound = direction > 0 ? is_one_of(condition[1].text, {"<", "<="})
                                           : direction < 0 && is_one_of(condition[1].text, {">", ">="});
    if (!nears_bound) return false;
    const auto writes = writes_.find(counter);
    if (writes == writes_.end()) return true;
    const auto next = std::ranges::lower_bound(writes->second, body);
    return next == writes->second.end() || *next > statement_end(body);
  }

  Tokens code_;
  std::vector<std::size_t> closers_;
  std::vector<std::size_t> statement_ends_;
  std::map<std::string_view, std::vector<std::size_t>> writes_;
};

void add_guards(Tokens code, std::string_view text, Insertions& guards) {
  const auto start_of = [&](const Token& token) { return static_cast<std::size_t>(token.text.data() - text.data()); };
  const LoopFinder loops(code);
  for (std::size_t i = 0; i < code.size(); ++i) {
    const std::optional<Tokens> condition = loops.unsure_condition(i);
    if (!condition) continue;
    const std::size_t end =
        start_of(code[static_cast<std::size_t>(condition->data() - code.data()) + condition->size()]);
    if (condition->empty()) {
      guards[end] = "offstage_may_iterate()";
      continue;
    }
    // As in `while (bool more = step())`.
    const bool declares = condition->size() > 3 && condition->front().text == "bool" && (*condition)[2].text == "=";
    guards[start_of((*condition)[declares ? 3 : 0])] = "(";
    guards[end] = ")&&offstage_may_iterate()";
  }
}

}  // namespace

Insertions loop_guards_of(std::string_view text) {
  Insertions guards;
  std::vector<Token> code;
  int number = 1;
  for (std::string_view rest = text; !rest.empty();) {
    const std::vector<Token> line = take_line(rest, number);
    if (line.empty() || line.front().text != "#") {
      code.insert(code.end(), line.begin(), line.end());
      continue;
    }
    add_guards(code, text, guards);
    code.clear();
    add_guards(line, text, guards);
  }
  add_guards(code, text, guards);
  return guards;
}

}  // namespace offstage::passes::glsl

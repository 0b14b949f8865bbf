#include "scene/template/expression.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "scene/template/functions.hpp"

namespace offstage::scene {
namespace {

/// How tightly an operator holds its operands.
enum class Precedence : std::uint8_t { none, choice, either, both, opposite, comparison, filter, sum, product, sign };

struct Infix {
  std::string_view word;
  Precedence precedence;
  Expression::Kind kind;
};

/// Each comes before those that start it.
constexpr auto infixes = std::to_array<Infix>({{"if", Precedence::choice, Expression::Kind::choice},
                                               {"or", Precedence::either, Expression::Kind::either},
                                               {"and", Precedence::both, Expression::Kind::both},
                                               {"==", Precedence::comparison, Expression::Kind::comparison},
                                               {"!=", Precedence::comparison, Expression::Kind::comparison},
                                               {"<=", Precedence::comparison, Expression::Kind::comparison},
                                               {">=", Precedence::comparison, Expression::Kind::comparison},
                                               {"<", Precedence::comparison, Expression::Kind::comparison},
                                               {">", Precedence::comparison, Expression::Kind::comparison},
                                               {"|", Precedence::filter, Expression::Kind::call},
                                               {"+", Precedence::sum, Expression::Kind::arithmetic},
                                               {"-", Precedence::sum, Expression::Kind::arithmetic},
                                               {"*", Precedence::product, Expression::Kind::arithmetic},
                                               {"/", Precedence::product, Expression::Kind::arithmetic},
                                               {"%", Precedence::product, Expression::Kind::arithmetic}});

/// What people meant by the signs of other languages.
std::string_view advice_for_sign(std::string_view rest) {
  constexpr auto advice = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"&", R"(; write "and")"},
       {"||", R"(; write "or")"},
       {"??", "; write x | default(y)"},
       {"?", "; write x if c else y"},
       {"!", R"(; write "not")"},
       {"=", "; compare with == or !="},
       {":", "; a filter's arguments go in brackets, as in number(2)"},
       {"#", R"(; to drop or repeat a node, give it "if" or "each")"},
       {"[", R"(; write a list in the JSON, as in "each": [1, 2])"}});
  for (const auto& [sign, words] : advice) {
    if (rest.starts_with(sign)) return words;
  }
  return "";
}

bool is_numeral(char letter) { return letter >= '0' && letter <= '9'; }

class ExpressionParser {
 public:
  using Kind = Expression::Kind;

  ExpressionParser(std::string_view source, Vocabulary& vocabulary) : source_(source), vocabulary_(vocabulary) {}

  Expression parse_all() {
    Expression whole = parse(Precedence::none);
    if (!rest().empty()) refuse("an operator or }}");
    return whole;
  }

 private:
  /// What is left, after any white space.
  std::string_view rest() {
    at_ = std::min(source_.find_first_not_of(" \t\r\n", at_), source_.size());
    return source_.substr(at_);
  }

  std::string_view next_word() {
    const std::string_view text = rest();
    return text.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_letter) - text.begin()));
  }

  bool sees(std::string_view token) {
    return is_word_letter(token.front()) ? next_word() == token : rest().starts_with(token);
  }

  bool take(std::string_view token) {
    const bool is_there = sees(token);
    at_ += is_there ? token.size() : 0;
    return is_there;
  }

  void expect(std::string_view token) {
    if (!take(token)) refuse(in_quotes(token));
  }

  [[noreturn]] void refuse(std::string_view expected) {
    const std::string_view text = rest();
    if (text.empty()) throw Mistake(at_, fmt::format("expected {} before }}}}", expected));
    const std::string_view token = text.substr(0, std::max<std::size_t>(next_word().size(), 1));
    throw Mistake(at_, fmt::format("expected {}, not {}{}", expected, in_quotes(token), advice_for_sign(text)));
  }

  static void check_depth(int depth, std::size_t at) {
    if (depth <= limits::expression_depth) return;
    throw Mistake(at, fmt::format("the expression is deeper than the limit of {} levels", limits::expression_depth));
  }

  static void adopt(Expression& parent, Expression operand) {
    parent.depth = std::max(parent.depth, operand.depth + 1);
    parent.is_fixed = parent.is_fixed && operand.is_fixed;
    parent.operands.push_back(std::move(operand));
    check_depth(parent.depth, parent.at);
  }

  static Expression over(Expression operand, Kind kind, std::size_t at, std::string_view word = {}) {
    Expression parent{kind, at, std::string(word)};
    adopt(parent, std::move(operand));
    return parent;
  }

  /// As far as the first operator that holds no tighter than `outer`.
  Expression parse(Precedence outer) {
    check_depth(open_++, at_);
    Expression left = parse_prefixed();
    while (!sees("||")) {
      const auto* infix = std::ranges::find_if(infixes, [&](const Infix& each) { return sees(each.word); });
      if (infix == infixes.end() || infix->precedence <= outer) break;
      left = over(std::move(left), infix->kind, at_, infix->word);
      at_ += infix->word.size();
      if (infix->kind == Kind::call) {
        parse_call(left, true);
        continue;
      }
      adopt(left, parse(infix->precedence));
      if (infix->kind != Kind::choice) continue;
      expect("else");
      adopt(left, parse(Precedence::none));
    }
    --open_;
    return left;
  }

  Expression parse_prefixed() {
    const bool is_name = next_name().size() > next_word().size();
    const std::size_t at = at_;
    if (!is_name && take("not")) return over(parse(Precedence::opposite), Kind::opposite, at);
    if (!is_name && take("-")) return over(parse(Precedence::sign), Kind::negative, at, "-");
    Expression value = is_name ? parse_name() : parse_atom();
    while (true) {
      if (take(".")) {
        const std::string_view key = longest_in(vocabulary_.keys);
        if (key.empty()) refuse("a key");
        value = over(std::move(value), Kind::key, at_, key);
        at_ += key.size();
      } else if (take("[")) {
        value = over(std::move(value), Kind::index, at_);
        adopt(value, parse(Precedence::none));
        expect("]");
      } else {
        return value;
      }
    }
  }

  Expression parse_atom() {
    if (take("(")) {
      Expression inner = parse(Precedence::none);
      expect(")");
      return inner;
    }
    if (sees("'") || sees("\"")) return parse_string();
    const std::string_view word = next_word();
    if (word.empty()) refuse("a value");
    if (is_numeral(word.front()) && (std::ranges::all_of(word, is_numeral) || !vocabulary_.declares(word)))
      return parse_number();
    if (trimmed(rest().substr(word.size())).starts_with('(')) {
      Expression call{Kind::call};
      parse_call(call, false);
      return call;
    }
    if (vocabulary_.declares(word) || (word != "true" && word != "false")) return parse_name();
    return {.at = std::exchange(at_, at_ + word.size()), .literal = data::Datum::of_truth(word == "true")};
  }

  /// The next word, or more if that makes one of `names`.
  std::string_view longest_in(const NameSet& names) {
    std::string_view longest = next_word();
    const std::string_view text = rest();
    for (std::size_t size = longest.size() + 1; size <= text.size(); ++size) {
      const std::string_view start = text.substr(0, size);
      const auto name = names.lower_bound(start);
      if (name == names.end() || !name->starts_with(start)) break;
      if (*name == start && (size == text.size() || !is_word_letter(text[size]))) longest = start;
    }
    return longest;
  }

  std::string_view next_name() {
    return std::ranges::max(longest_in(vocabulary_.variables), longest_in(vocabulary_.params), {},
                            &std::string_view::size);
  }

  Expression parse_name() {
    const std::string_view name = next_name();
    if (!vocabulary_.declares(name) && !is_given_by_each(name)) refuse_name(name);
    return name_expression(name, std::exchange(at_, at_ + name.size()), vocabulary_);
  }

  [[noreturn]] void refuse_name(std::string_view name) {
    const auto hint_for = [&](std::string_view word) {
      return vocabulary_.hints.hint(word, vocabulary_.variables.size() + vocabulary_.params.size(), [&] {
        std::vector<std::string_view> names(vocabulary_.variables.begin(), vocabulary_.variables.end());
        for (const std::string& param : vocabulary_.params) {
          if (!vocabulary_.variables.contains(param)) names.emplace_back(param);
        }
        names.insert(names.end(), {"item", "index"});
        return spelling_hint(word, names);
      });
    };
    const std::string_view text = rest();
    const auto* end = std::ranges::find_if(text, [](char each) { return each != '-' && !is_word_letter(each); });
    const std::string_view hyphenated(text.begin(), end);
    std::string hint = hint_for(hyphenated);
    if (!hint.empty()) name = hyphenated;
    if (name == "null") hint = R"(; null counts as false, so write "x" or "not x")";
    if (hint.empty()) hint = hint_for(name);
    if (hint.empty() && at_ > 1 && source_[at_ - 1] == '-' && is_word_letter(source_[at_ - 2]))
      hint = "; write a key with a hyphen as a['b-c']";
    if (hint.empty() && text.size() != source_.size()) hint = R"(; declare it in "variables", or put text in 'quotes')";
    if (hint.empty()) hint = R"(; declare it in "variables", or write {{{{ for a plain {{)";
    throw Mistake(at_, fmt::format("unknown variable {}{}", in_quotes(name), hint));
  }

  Expression parse_number() {
    const std::string_view text = rest();
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc()) throw Mistake(at_, "this number is out of range");
    const std::string digits(text.begin(), end);
    return {.at = std::exchange(at_, at_ + digits.size()), .literal = {data::Datum::Kind::number, digits, number}};
  }

  Expression parse_string() {
    Expression string{.at = at_, .literal = data::Datum::of_text("")};
    const char quote = source_[at_++];
    for (; at_ < source_.size() && source_[at_] != quote; ++at_) {
      const std::string_view pair = source_.substr(at_, 2);
      if (pair.size() == 2 && pair[0] == '\\' && (pair[1] == quote || pair[1] == '\\')) ++at_;
      string.literal.text += source_[at_];
    }
    if (at_++ == source_.size()) throw Mistake(string.at, "this quote is never closed");
    return string;
  }

  /// A filter's `call` already has what comes before the bar.
  void parse_call(Expression& call, bool is_filter) {
    call.word = next_word();
    call.at = at_;
    if (call.word.empty()) refuse("a filter");
    call.function = &function_named(call.word, is_filter, call.at);
    at_ += call.word.size();
    if (take("(") && !take(")")) {
      adopt(call, parse(Precedence::none));
      while (take(",")) adopt(call, parse(Precedence::none));
      expect(")");
    } else if (sees(":")) {
      refuse("\"(\"");
    }
    const std::size_t given = call.operands.size();
    if (given >= call.function->min_arguments && given <= call.function->max_arguments) return;
    throw Mistake(call.at, fmt::format("too {} arguments; write {}",
                                       given < call.function->min_arguments ? "few" : "many", call.function->usage));
  }

  static const Function& function_named(std::string_view name, bool is_filter, std::size_t at) {
    std::vector<std::string_view> names;
    for (const Function& function : functions()) {
      if (function.name == name && function.is_filter == is_filter) return function;
      if (function.name == name) {
        throw Mistake(at, fmt::format("{} is a {}; write {}", in_quotes(name), is_filter ? "function" : "filter",
                                      function.usage));
      }
      if (function.is_filter == is_filter) names.push_back(function.name);
    }
    const std::string hint = spelling_hint(name, names);
    throw Mistake(at, fmt::format("unknown {} {}{}", is_filter ? "filter" : "function", in_quotes(name),
                                  hint.empty() ? "; it can be " + alternatives(names) : hint));
  }

  std::string_view source_;
  Vocabulary& vocabulary_;
  std::size_t at_ = 0;
  int open_ = 0;
};

}  // namespace

bool is_word_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || is_numeral(letter) || letter == '_' ||
         static_cast<unsigned char>(letter) >= 0x80;
}

Expression name_expression(std::string_view name, std::size_t at, const Vocabulary& vocabulary) {
  return {.kind = Expression::Kind::name,
          .at = at,
          .word = std::string(name),
          .is_fixed = !is_given_by_each(name) && !vocabulary.params.contains(name)};
}

Expression parse_expression(std::string_view source, Vocabulary& vocabulary) {
  if (source.size() > limits::expression_bytes) {
    throw Mistake(
        0, fmt::format("an expression of {} bytes is over the limit of {}", source.size(), limits::expression_bytes));
  }
  return ExpressionParser(source, vocabulary).parse_all();
}

}  // namespace offstage::scene

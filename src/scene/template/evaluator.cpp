#include "scene/template/evaluator.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "data/convert.hpp"
#include "scene/language.hpp"
#include "scene/template/functions.hpp"

namespace offstage::scene {
namespace {

using data::Datum;

/// Bytes of text, or keys of an object, that are gone through in the time of one step.
constexpr std::size_t scanned_per_step = 16;

std::shared_ptr<const Datum> unowned(const Datum* datum) { return {std::shared_ptr<const Datum>(), datum}; }

Operand truth_operand(bool truth) { return Operand::owning(Datum::of_truth(truth)); }

Datum arithmetic_of(const std::string& sign, const Datum& first, const Datum& second) {
  const bool has_text = first.kind == Datum::Kind::string || second.kind == Datum::Kind::string;
  if (sign == "+" && has_text) {
    if (first.kind == second.kind) return Datum::of_text(first.text + second.text);
    throw bad_input(R"("+" needs two numbers or two texts, not {} and {}; to join them, write {{{{a}}}}{{{{b}}}})",
                    first.describe(), second.describe());
  }
  const double left = number_for(sign, first);
  const double right = number_for(sign, second);
  if (sign == "+") return computed_number(left + right);
  if (sign == "-") return computed_number(left - right);
  if (sign == "*") return computed_number(left * right);
  if (right == 0) throw bad_input("division by zero");
  if (sign == "/") return computed_number(left / right);
  const double rest = std::fmod(left, right);
  return computed_number(rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest);
}

bool comparison_of(const std::string& sign, const Datum& left, const Datum& right) {
  const bool is_order = sign != "==" && sign != "!=";
  if (!is_order && (left.kind == Datum::Kind::null || right.kind == Datum::Kind::null))
    return (left.text == right.text && !left.has_parts() && !right.has_parts()) == (sign == "==");
  const bool is_text = left.kind == Datum::Kind::string;
  if (left.kind != right.kind || left.has_parts() || (is_order && !is_text && left.kind != Datum::Kind::number))
    throw bad_input("{} cannot compare {} with {}", in_quotes(sign), left.describe(), right.describe());
  // Numbers that are shown alike are equal, as 0.1 + 0.2 and 0.3 are.
  if (left.text == right.text || (!is_text && left.number == right.number)) return sign != "!=" && sign.ends_with('=');
  if (!is_order) return sign == "!=";
  return (is_text ? left.text < right.text : left.number < right.number) == sign.starts_with('<');
}

}  // namespace

Model Model::part(std::string_view key) const {
  const auto part_of = [&](const Datum* whole) { return whole != nullptr ? whole->find(key) : nullptr; };
  return Model(part_of(first_), part_of(second_));
}

Model Model::sample() const {
  const auto first_of = [](const Datum* list) {
    return list != nullptr && list->kind == Datum::Kind::array ? list->find("0") : nullptr;
  };
  return Model(first_of(first_), first_of(second_));
}

Operand Operand::item(std::size_t index) const {
  return {{value, &value->items[index]}, model.sample(), true, is_borrowed};
}

Evaluator::Evaluator(const data::Values& values, const data::Values& defaults, const Formats& formats)
    : lang(Language::usual), values_(values), defaults_(defaults), formats_(formats) {}

Operand Evaluator::evaluate(const Placeholder& placeholder) {
  if (placeholder.path) {
    Operand found = evaluate(*placeholder.path);
    if (found.value || (placeholder.is_likely_path && !placeholder.expression)) return found;
  }
  if (placeholder.expression) return evaluate(*placeholder.expression);
  throw placeholder.mistake.value_or(Mistake(0, "not an expression"));
}

Operand Evaluator::required(Operand operand) {
  if (!operand.gap) return operand;
  const Operand::Gap& gap = *operand.gap;
  const std::vector<std::string>& keys = gap.parent->keys;
  if (gap.key == "length") throw Mistake(gap.step->at, R"(there is no key "length"; write length(list))");
  const std::string hint = hints_.hint(gap.key, keys.size(), [&] {
    return spelling_hint(gap.key, std::vector<std::string_view>(keys.begin(), keys.end()));
  });
  throw Mistake(gap.step->at, fmt::format("there is no key {} in {}{}", in_quotes(gap.key), gap.parent->describe(),
                                          hint.empty() ? "; test it with \"if\", or add | default(…)" : hint));
}

Operand Evaluator::evaluate(const Expression& expression) {
  count_steps(1, expression);
  const bool is_kept = expression.is_fixed && !turns.empty() && !expression.operands.empty();
  if (const auto kept = is_kept ? fixed_.find(&expression) : fixed_.end(); kept != fixed_.end()) return kept->second;
  try {
    return is_kept ? fixed_.emplace(&expression, compute(expression)).first->second : compute(expression);
  } catch (const Error& error) {
    if (error.fault() == Fault::machine) throw;
    throw Mistake(expression.at, error.what());
  }
}

Operand Evaluator::compute(const Expression& expression) {
  using Kind = Expression::Kind;
  const std::vector<Expression>& operands = expression.operands;
  switch (expression.kind) {
    case Kind::literal:
      return expression.literal.kind == Datum::Kind::string && home != 0 ? made(expression.literal, expression)
                                                                         : Operand{unowned(&expression.literal)};
    case Kind::name: return look_up(expression);
    case Kind::key:
    case Kind::own_key: return part_of(evaluate(operands[0]), expression.word, expression);
    case Kind::index: return indexed(expression);
    case Kind::negative:
      return Operand::owning(computed_number(-number_for(expression.word, *required(evaluate(operands[0])).value)));
    case Kind::arithmetic:
    case Kind::comparison: return operate(expression);
    case Kind::both:
    case Kind::either: {
      Operand first = evaluate(operands[0]);
      if (first.is_true() == (expression.kind == Kind::both)) return evaluate(operands[1]);
      return first.is_given() ? first : truth_operand(false);
    }
    case Kind::opposite: return truth_operand(!evaluate(operands[0]).is_true());
    case Kind::choice: return evaluate(operands[evaluate(operands[1]).is_true() ? 0 : 2]);
    case Kind::call: break;
  }
  return call(expression);
}

Operand Evaluator::look_up(const Expression& name) {
  const bool names_turn = is_given_by_each(name.word);
  const auto param = params.values.find(name.word);
  if (param != params.values.end() && (!names_turn || turns.size() == params.outer_turns)) return param->second;
  if (names_turn) outermost_turn_read = std::min(outermost_turn_read, turns.size());
  if (names_turn && !turns.empty())
    return name.word == "item" ? turns.back().item : Operand::owning(turns.back().index);
  if (const Datum* value = values_.find(name.word)) return {unowned(value), Model(defaults_.find(name.word))};
  if (names_turn) throw bad_input("{} is known only in a node with \"each\"", in_quotes(name.word));
  throw bad_input("the parameter {} has no value yet; a default can use only those before it", in_quotes(name.word));
}

Operand Evaluator::part_of(const Operand& whole, std::string_view key, const Expression& step) {
  if (!whole.value) return whole;
  const Datum& value = *whole.value;
  count_steps(value.keys.size() / scanned_per_step, step);
  const Datum* own = value.find(key);
  const auto lacking = [&] { return Operand{.gap = Operand::Gap{&step, whole.value, std::string(key)}}; };
  if (value.kind == Datum::Kind::array) {
    if (own != nullptr) return whole.item(static_cast<std::size_t>(own - value.items.data()));
    const bool is_position = key.find_first_not_of("-0123456789") == std::string_view::npos;
    return is_position || step.kind == Expression::Kind::own_key ? lacking() : column_of(whole, key, step);
  }
  const Model model = whole.model.part(key);
  if (own == nullptr && model.get() != nullptr) {
    count_steps(value.keys.size(), step);
    own = data::member_like(key, value, *whole.model.get());
  }
  if (own != nullptr) return {{whole.value, own}, model, whole.is_in_list, whole.is_borrowed};
  const bool can_lack = value.kind == Datum::Kind::object || value.kind == Datum::Kind::null;
  if (model.get() == nullptr || !can_lack) return lacking();
  return {unowned(model.get()), model, whole.is_in_list, whole.is_in_list};
}

Operand Evaluator::column_of(const Operand& list, std::string_view key, const Expression& step) {
  count_steps(list.value->items.size(), step);
  Datum column{.kind = Datum::Kind::array};
  for (std::size_t i = 0; i < list.value->items.size(); ++i) {
    Operand cell = part_of(list.item(i), key, step);
    if (!cell.value) return cell;
    count_copy(*cell.value, step);
    column.items.push_back(*cell.value);
  }
  return Operand::owning(std::move(column));
}

Operand Evaluator::indexed(const Expression& expression) {
  const Operand whole = evaluate(expression.operands[0]);
  const Operand key = required(evaluate(expression.operands[1]));
  const Datum& given = *key.value;
  if (given.kind == Datum::Kind::string) return part_of(whole, given.text, expression);
  if (given.kind != Datum::Kind::number || given.number != std::floor(given.number))
    throw bad_input("expected text or a whole number between [ and ], not {}", given.describe());
  return part_of(whole, fmt::format("{:.0f}", given.number), expression);
}

Operand Evaluator::operate(const Expression& expression) {
  const Operand left = required(evaluate(expression.operands[0]));
  const Operand right = required(evaluate(expression.operands[1]));
  count_steps((left.value->text.size() + right.value->text.size()) / scanned_per_step, expression);
  if (expression.kind == Expression::Kind::comparison)
    return truth_operand(comparison_of(expression.word, *left.value, *right.value));
  return made(arithmetic_of(expression.word, *left.value, *right.value), expression);
}

Operand Evaluator::call(const Expression& expression) {
  const Function& function = *expression.function;
  if (function.apply == nullptr) {
    Operand given = evaluate(expression.operands[0]);
    const bool is_empty = !given.is_given() || (given.value->text.empty() && given.value->items.empty());
    return is_empty ? evaluate(expression.operands[1]) : given;
  }
  std::vector<std::shared_ptr<const Datum>> held;
  std::vector<const Datum*> arguments;
  for (const Expression& operand : expression.operands) {
    const Datum* argument = held.emplace_back(required(evaluate(operand)).value).get();
    count_steps(argument->items.size() + argument->text.size() / scanned_per_step, expression);
    arguments.push_back(argument);
  }
  has_used_icu_ = has_used_icu_ || function.uses_icu;
  return made(function.apply({function.name, arguments, formats_, lang}), expression);
}

Operand Evaluator::made(Datum datum, const Expression& expression) {
  if (datum.kind == Datum::Kind::string) count_copy(datum, expression);
  datum.home = home;
  return Operand::owning(std::move(datum));
}

void Evaluator::count_steps(std::size_t steps, const Expression& expression) {
  steps_ += static_cast<std::int64_t>(steps);
  if (steps_ <= limits::expression_steps) return;
  throw Mistake(expression.at,
                fmt::format("the scene's expressions take more steps than the limit of {}", limits::expression_steps),
                true);
}

void Evaluator::count_copy(const Datum& datum, const Expression& expression) {
  constexpr std::size_t bytes_of_a_datum = 100;
  bytes_ += bytes_of_a_datum + datum.text.size();
  for (const std::string& key : datum.keys) bytes_ += key.size();
  if (bytes_ > limits::substituted_bytes) {
    throw Mistake(
        expression.at,
        fmt::format("the scene's expressions make more bytes than the limit of {}", limits::substituted_bytes), true);
  }
  for (const Datum& item : datum.items) count_copy(item, expression);
}

}  // namespace offstage::scene

#include "scene/template/functions.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "scene/template/formats.hpp"

namespace offstage::scene {
namespace {

using data::Datum;

constexpr int max_decimals = 15;

double number_argument(const Call& call, std::size_t index = 0) {
  return number_for(call.name, *call.arguments[index]);
}

const std::string& text_for(const Call& call, const Datum& datum) {
  if (datum.has_parts()) throw bad_input("{} needs text, not {}", in_quotes(call.name), datum.describe());
  return datum.text;
}

const std::string& text_argument(const Call& call, std::size_t index = 0) {
  return text_for(call, *call.arguments[index]);
}

/// The argument after the value.
int whole_argument(const Call& call, int min, int max) {
  const double number = number_argument(call, 1);
  if (number >= min && number <= max && number == std::floor(number)) return static_cast<int>(number);
  throw bad_input("{} needs a whole number from {} to {}, not {}", in_quotes(call.name), min, max,
                  call.arguments[1]->describe());
}

/// The arguments, with each list's items and each object's values in its place.
std::vector<double> all_numbers(const Call& call) {
  std::vector<double> numbers;
  for (const Datum* argument : call.arguments) {
    for (const Datum& each : argument->has_parts() ? std::span(argument->items) : std::span(argument, 1))
      numbers.push_back(number_for(call.name, each));
  }
  return numbers;
}

Datum extreme_of(const Call& call) {
  const std::vector<double> numbers = all_numbers(call);
  if (numbers.empty())
    throw bad_input("the list is empty; give {} one more number, as in {}(list, 0)", call.name, call.name);
  return computed_number(call.name == "min" ? std::ranges::min(numbers) : std::ranges::max(numbers));
}

Datum sum_of(const Call& call) {
  double sum = 0;
  for (const double number : all_numbers(call)) sum += number;
  return computed_number(sum);
}

std::size_t characters_in(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) take_code_point(text);
  return count;
}

Datum length_of(const Call& call) {
  const Datum& whole = *call.arguments[0];
  if (whole.kind == Datum::Kind::number || whole.kind == Datum::Kind::boolean)
    throw bad_input(R"("length" needs a list, an object or text, not {})", whole.describe());
  return computed_number(static_cast<double>(whole.has_parts() ? whole.items.size() : characters_in(whole.text)));
}

/// The number that is shown for it, so that floor(0.29 * 100) is 29.
double as_shown(double number) {
  const std::string digits = computed_number(number).text;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

Datum rounded_number(const Call& call) {
  const int decimals = call.arguments.size() > 1 ? whole_argument(call, 0, max_decimals) : 0;
  double scale = 1;
  for (int i = 0; i < decimals; ++i) scale *= 10;
  return computed_number(std::round(as_shown(number_argument(call) * scale)) / scale);
}

/// `skeleton` and `usual_precision` are in ICU's syntax for number formats.
Datum formatted_number(const Call& call, std::string_view skeleton, std::string_view usual_precision) {
  std::string precision(usual_precision);
  if (call.arguments.size() > 1) precision = '.' + std::string(whole_argument(call, 0, max_decimals), '0');
  return Datum::of_text(
      call.formats.number(as_shown(number_argument(call)), fmt::format("{} {}", skeleton, precision), call.lang));
}

Datum formatted_money(const Call& call) {
  const std::string code = lower_case(text_argument(call, 1));
  if (code.size() != 3 || !std::ranges::all_of(code, [](char each) { return each >= 'a' && each <= 'z'; }))
    throw bad_input("a currency is three letters such as 'EUR', not {}", call.arguments[1]->describe());
  std::vector arguments(call.arguments.begin(), call.arguments.end());
  arguments.erase(arguments.begin() + 1);
  std::string skeleton = "currency/";
  for (const char letter : code) skeleton += static_cast<char>(letter - 'a' + 'A');
  return formatted_number({call.name, arguments, call.formats, call.lang}, skeleton, "");
}

Datum formatted_date(const Call& call) {
  const std::string style = call.arguments.size() > 1 ? text_argument(call, 1) : "medium";
  return Datum::of_text(call.formats.date(parse_iso_date(text_argument(call)), style, call.lang));
}

Datum in_case(const Call& call) {
  const auto wanted = call.name == "upper" ? Formats::Case::upper : Formats::Case::lower;
  return Datum::of_text(Formats::in_case(text_argument(call), wanted, call.lang));
}

Datum padded_text(const Call& call) {
  constexpr int widest = 1000;
  std::string text = text_argument(call);
  const auto width = static_cast<std::size_t>(whole_argument(call, 0, widest));
  const bool has_sign = call.arguments[0]->kind == Datum::Kind::number && text.starts_with('-');
  return Datum::of_text(text.insert(has_sign ? 1 : 0, width - std::min(width, characters_in(text)), '0'));
}

Datum joined_items(const Call& call) {
  const Datum& list = *call.arguments[0];
  if (list.kind != Datum::Kind::array) throw bad_input(R"("join" needs a list, not {})", list.describe());
  const std::string separator = call.arguments.size() > 1 ? text_argument(call, 1) : ", ";
  std::size_t bytes = 0;
  for (const Datum& item : list.items) bytes += text_for(call, item).size() + separator.size();
  if (bytes > limits::substituted_bytes)
    throw bad_input("{} bytes of text is over the limit of {}", bytes, limits::substituted_bytes);
  Datum all = Datum::of_text("");
  for (const Datum& item : list.items) all.text.append(&item == list.items.data() ? "" : separator).append(item.text);
  return all;
}

}  // namespace

std::span<const Function> functions() {
  static constexpr auto all = std::to_array<Function>({
      {"min", "min(list) or min(a, b)", extreme_of, 1, SIZE_MAX},
      {"max", "max(list) or max(a, b)", extreme_of, 1, SIZE_MAX},
      {"sum", "sum(list)", sum_of, 1, SIZE_MAX},
      {"length", "length(list)", length_of},
      {"round", "round(x) or round(x, 2)", rounded_number, 1, 2},
      {"floor", "floor(x)",
       [](const Call& call) { return computed_number(std::floor(as_shown(number_argument(call)))); }},
      {"ceil", "ceil(x)", [](const Call& call) { return computed_number(std::ceil(as_shown(number_argument(call)))); }},
      {"abs", "abs(x)", [](const Call& call) { return computed_number(std::abs(number_argument(call))); }},
      {"number", "x | number or x | number(2)", [](const Call& call) { return formatted_number(call, "", ".###"); }, 1,
       2, true, true},
      {"compact", "x | compact", [](const Call& call) { return formatted_number(call, "compact-short", ""); }, 1, 2,
       true, true},
      {"percent", "x | percent or x | percent(1)",
       [](const Call& call) { return formatted_number(call, "percent scale/100", "."); }, 1, 2, true, true},
      {"currency", "x | currency('EUR')", formatted_money, 2, 3, true, true},
      {"date", "x | date('long')", formatted_date, 1, 2, true, true},
      {"upper", "x | upper", in_case, 1, 1, true, true},
      {"lower", "x | lower", in_case, 1, 1, true, true},
      {"pad", "x | pad(6)", padded_text, 2, 2, true},
      {"default", "x | default('none')", nullptr, 2, 2, true},
      {"join", "list | join(', ')", joined_items, 1, 2, true},
  });
  return all;
}

Datum computed_number(double number) {
  if (!std::isfinite(number)) throw bad_input("the result is too large");
  constexpr double exact_integers = 1e16;
  number += 0.0;  // No −0.
  const bool is_whole = number == std::floor(number) && std::abs(number) < exact_integers;
  return {Datum::Kind::number, is_whole ? fmt::format("{:.0f}", number) : fmt::format("{:.15g}", number), number};
}

double number_for(std::string_view user, const Datum& datum) {
  if (datum.kind == Datum::Kind::number) return datum.number;
  throw bad_input("{} needs a number, not {}{}", in_quotes(user), datum.describe(),
                  datum.kind == Datum::Kind::string ? "; a variable is a number if its default is one" : "");
}

}  // namespace offstage::scene

#include "cli/args/arguments.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/strings/spelling.hpp"

namespace offstage::cli {
namespace {

std::int64_t whole_number(std::string_view flag, std::string_view value, std::string_view part, std::int64_t max,
                          std::string_view form, Sign sign = Sign::not_negative) {
  part = trimmed(part);
  const bool is_negative = sign == Sign::any && part.starts_with('-');
  if (is_negative) part.remove_prefix(1);
  if (part.empty() || part.find_first_not_of("0123456789") != std::string_view::npos) {
    throw bad_value(flag, value, fmt::format("expected {}", form));
  }
  std::int64_t number = 0;
  if (std::from_chars(part.data(), part.data() + part.size(), number).ec != std::errc{} || number > max) {
    throw bad_value(flag, value, fmt::format("over the limit of {}", max));
  }
  return is_negative ? -number : number;
}

}  // namespace

Error bad_value(std::string_view flag, std::string_view value, std::string_view cause) {
  return bad_input("{} {}: {}", flag, in_quotes(value), cause);
}

std::vector<std::int64_t> whole_numbers(std::string_view flag, std::string_view value, char separator, std::int64_t max,
                                        std::string_view form, Sign sign) {
  std::vector<std::int64_t> numbers;
  for (std::size_t start = 0; start <= value.size();) {
    const std::size_t end = std::min(value.find(separator, start), value.size());
    numbers.push_back(whole_number(flag, value, value.substr(start, end - start), max, form, sign));
    start = end + 1;
  }
  return numbers;
}

std::vector<std::string> Arguments::all(std::string_view flag) const {
  return has(flag) ? values_.at(flag) : std::vector<std::string>{};
}

std::optional<std::string> Arguments::text(std::string_view flag) const {
  if (!has(flag)) return std::nullopt;
  return values_.at(flag).front();
}

std::optional<std::int64_t> Arguments::integer(std::string_view flag, std::int64_t min, std::int64_t max) const {
  const std::optional<std::string> value = text(flag);
  if (!value) return std::nullopt;
  const std::string form = fmt::format("a whole number from {} to {}", min, max);
  const std::int64_t number = whole_number(flag, *value, *value, max, form);
  if (number < min) throw bad_value(flag, *value, "expected " + form);
  return number;
}

std::optional<double> Arguments::number(std::string_view flag) const {
  const std::optional<std::string> value = text(flag);
  if (!value) return std::nullopt;
  const std::string_view digits = trimmed(*value);
  double number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc{} || end != digits.data() + digits.size() || !std::isfinite(number)) {
    throw bad_value(flag, *value, "expected a number, such as 2 or 0.5");
  }
  if (number < 0) throw bad_value(flag, *value, "cannot be negative");
  return number;
}

void Arguments::allow_one_of(std::initializer_list<std::string_view> flags) const {
  std::string_view given;
  for (const std::string_view flag : flags) {
    if (!has(flag)) continue;
    if (!given.empty()) throw bad_input("{} and {} cannot be used together", given, flag);
    given = flag;
  }
}

}  // namespace offstage::cli

#include "geometry/number.hpp"

#include <charconv>
#include <limits>

namespace offstage {
namespace {

/// Of digits that are out of a double's range.
bool is_tiny(std::string_view digits) {
  const std::size_t exponent = digits.find_first_of("eE");
  if (exponent != std::string_view::npos) return digits[exponent + 1] == '-';
  return digits[digits.find_first_not_of('0')] == '.';
}

}  // namespace

std::optional<double> take_number(std::string_view& text) {
  const bool negative = text.starts_with('-');
  const std::string_view digits = text.substr(negative || text.starts_with('+') ? 1 : 0);
  // from_chars would also take "inf", "nan" and a second sign.
  if (digits.empty() || (digits[0] != '.' && (digits[0] < '0' || digits[0] > '9'))) return std::nullopt;

  double size = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), size);
  if (error == std::errc::invalid_argument) return std::nullopt;
  const auto taken = static_cast<std::size_t>(end - digits.data());
  if (error == std::errc::result_out_of_range) {
    size = is_tiny(digits.substr(0, taken)) ? 0 : std::numeric_limits<double>::infinity();
  }
  text = digits.substr(taken);
  return negative ? -size : size;
}

}  // namespace offstage

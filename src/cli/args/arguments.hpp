#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"

namespace offstage::cli {

/// A command line, parsed. Flags go by their long names, and a value that does not fit is bad input.
class Arguments {
 public:
  using Values = std::map<std::string_view, std::vector<std::string>>;

  Arguments(std::vector<std::string> operands, Values values)
      : operands_(std::move(operands)), values_(std::move(values)) {}

  const std::vector<std::string>& operands() const { return operands_; }

  bool has(std::string_view flag) const { return values_.contains(flag); }
  std::vector<std::string> all(std::string_view flag) const;
  std::optional<std::string> text(std::string_view flag) const;
  std::optional<std::int64_t> integer(std::string_view flag, std::int64_t min, std::int64_t max) const;
  /// Finite, and not negative.
  std::optional<double> number(std::string_view flag) const;

  void allow_one_of(std::initializer_list<std::string_view> flags) const;

 private:
  std::vector<std::string> operands_;
  Values values_;
};

/// `--quality "high": expected a whole number`
Error bad_value(std::string_view flag, std::string_view value, std::string_view cause);

enum class Sign : std::uint8_t { not_negative, any };

/// The parts of `value` between separators, as whole numbers no larger than `max`. `form` describes a good value.
std::vector<std::int64_t> whole_numbers(std::string_view flag, std::string_view value, char separator, std::int64_t max,
                                        std::string_view form, Sign sign = Sign::not_negative);

}  // namespace offstage::cli

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "data/datum.hpp"

namespace offstage::scene {

class Formats;

struct Call {
  std::string_view name;
  std::span<const data::Datum* const> arguments;  ///< A filter's first is what comes before the bar.
  const Formats& formats;
  const std::string& lang;
};

/// A function or a filter of expressions.
struct Function {
  std::string_view name;
  std::string_view usage;
  /// Throws bad input with no place. Null for `default`, whose first argument may have no value.
  data::Datum (*apply)(const Call&);
  std::size_t min_arguments = 1;
  std::size_t max_arguments = 1;
  bool is_filter = false;
  bool uses_icu = false;
};

std::span<const Function> functions();

/// With the digits that a double is sure of, so that 0.1 + 0.2 is 0.3. One that is not finite is bad input.
data::Datum computed_number(double number);
/// Any other kind is bad input, which names `user`.
double number_for(std::string_view user, const data::Datum& datum);

}  // namespace offstage::scene

#pragma once

#include <string_view>

#include "base/error.hpp"
#include "jobs/failure.hpp"

namespace offstage::api {

/// The same error, naming the library's options where it named the program's flags.
Error in_library_terms(const Error& error);

/// Does `work`, from which only an Error can escape.
template <class Work>
decltype(auto) guarded(const Work& work) {
  try {
    return work();
  } catch (...) {
    throw in_library_terms(jobs::current_error());
  }
}

/// A NaN is in no range.
template <class Number>
void check_range(std::string_view name, Number value, double min, double max) {
  if (static_cast<double>(value) >= min && static_cast<double>(value) <= max) return;
  throw bad_input("{} is {}; expected from {:.0f} up to the limit of {:.0f}", name, value, min, max);
}

}  // namespace offstage::api

#pragma once

#include <fmt/format.h>

#include <utility>

#include "offstage/error.hpp"  // IWYU pragma: export

namespace offstage {

template <class... Args>
Error bad_input(fmt::format_string<Args...> format, Args&&... args) {
  return {Fault::input, fmt::format(format, std::forward<Args>(args)...)};
}

template <class... Args>
Error machine_fault(fmt::format_string<Args...> format, Args&&... args) {
  return {Fault::machine, fmt::format(format, std::forward<Args>(args)...)};
}

}  // namespace offstage

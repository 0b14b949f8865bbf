#pragma once

#include <span>
#include <string_view>

#include "base/bytes.hpp"

namespace offstage::fuzz {

/// A way to feed any bytes to the product. It may refuse them as bad input, and anything else that it throws is a
/// fault. Some write a file into the current folder, and expect there the assets that scripts/fuzzing/seeds.py makes.
struct Target {
  std::string_view name;
  void (*run)(ByteView input);
  bool reads_text = false;
};

std::span<const Target> targets();

}  // namespace offstage::fuzz

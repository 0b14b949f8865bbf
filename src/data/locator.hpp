#pragma once

#include <cstddef>
#include <string_view>

#include "base/error.hpp"

namespace offstage::data {

/// Gives lines and columns to rising offsets in a text whose lines end with `\n`.
class Locator {
 public:
  explicit Locator(std::string_view text) : text_(text) {}

  /// It names no file.
  const Place& place_of(std::size_t offset);

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  Place place_{.line = 1, .column = 1};
};

}  // namespace offstage::data

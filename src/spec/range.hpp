#pragma once

#include <cstddef>

#include "base/limits.hpp"

namespace offstage::spec {

/// What a field allows. It holds for every number in the field, and for the length of its list.
struct Range {
  double least = -limits::magnitude;
  double most = limits::magnitude;
  bool above_least = false;   ///< `least` itself is not allowed.
  bool most_is_limit = true;  ///< More has a meaning, but costs too much.
  std::size_t fewest_items = 0;
};

}  // namespace offstage::spec

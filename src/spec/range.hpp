#pragma once

#include <cstddef>

#include "base/limits.hpp"

namespace offstage::spec {

/// What a field allows. It holds for every number in the field, and for the length of its list.
struct Range {
  double min = -limits::magnitude;
  double max = limits::magnitude;
  bool excludes_min = false;  ///< `min` itself is not allowed.
  bool max_is_limit = true;   ///< More has a meaning, but costs too much.
  std::size_t min_items = 0;
};

}  // namespace offstage::spec

#pragma once

#include <string_view>

#include "passes/glsl/tokens.hpp"

namespace offstage::passes::glsl {

/// Has each loop that may never end, in macros too, go on only while `offstage_may_iterate()`: newer drivers would run
/// it for ever. A `for` that steps its counter towards its bound is left as it is, so that the driver can unroll it.
Insertions loop_guards_of(std::string_view text);

}  // namespace offstage::passes::glsl

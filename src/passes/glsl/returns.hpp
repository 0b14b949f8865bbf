#pragma once

#include <string_view>

#include "passes/glsl/preprocessor.hpp"

namespace offstage::passes::glsl {

/// Has each function that may end without returning its value set `offstage_unreturned` to the line where it did so.
/// Only running it can tell, as right code often covers every case with no last `else`. `plain` was made from `text`.
Insertions return_checks_of(const Preprocessed& plain, std::string_view text);

}  // namespace offstage::passes::glsl

#pragma once

#include <string>

#include "passes/glsl/tokens.hpp"

namespace offstage::passes::glsl {

/// Refuses arrays that a driver would take minutes to compile. Uniforms have a limit of their own.
void check_array_lengths(Tokens code, const std::string& file);

}  // namespace offstage::passes::glsl

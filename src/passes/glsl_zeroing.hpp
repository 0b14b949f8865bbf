#pragma once

#include <string>
#include <string_view>

#include "passes/glsl_tokens.hpp"

namespace offstage::passes::glsl {

/// `plain.rest`, with 0 given to each number, vector and matrix that is declared without a value, and to the colour of
/// `mainImage`. WebGL does so and many Shadertoy shaders rely on it, but a driver may leave anything there.
/// `plain` was made from `text`. No line moves.
std::string with_zeroed_variables(const Preprocessed& plain, std::string_view text);

}  // namespace offstage::passes::glsl

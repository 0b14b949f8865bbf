#pragma once

#include <string_view>

#include "passes/glsl/tokens.hpp"

namespace offstage::passes::glsl {

/// Gives 0 to each number, vector and matrix that is declared without a value, and to the colour of
/// `mainImage`. WebGL does so and many Shadertoy shaders rely on it, but a driver may leave anything there.
/// `code` was made from `text`.
Insertions zeroing_of(Tokens code, std::string_view text);

}  // namespace offstage::passes::glsl

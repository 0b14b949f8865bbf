#pragma once

#include <string>

#include "passes/glsl/preprocessor.hpp"

// GLSL 330 takes nearly all of WebGL 2's GLSL ES 3.00. These lines give a text what it needs of the rest.
namespace offstage::passes::glsl {

/// For `packHalf2x16` and its kin.
std::string extensions_for_webgl(const Preprocessed& text);
/// They rename what only desktop GLSL reserves, and stand for constants that it names otherwise.
std::string macros_for_webgl(const Preprocessed& text, const Defines& defines);

}  // namespace offstage::passes::glsl

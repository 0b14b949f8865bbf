#pragma once

#include "base/simd.hpp"
#include "gl/choice.hpp"

namespace offstage::render {

/// Which renderer draws.
struct Choice {
  bool uses_gl = false;  ///< For everything, and not only for users' GLSL.
  gl::Choice gl;
  Simd simd = best_simd();
};

}  // namespace offstage::render

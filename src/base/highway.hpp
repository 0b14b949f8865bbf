#pragma once

// A file of vector code is named `*_simd.cpp`, and Highway compiles it once for each Simd. It starts:
//
//   #include "base/highway.hpp"
//   #undef HWY_TARGET_INCLUDE
//   #define HWY_TARGET_INCLUDE "image/alpha_simd.cpp"
//   #include <hwy/foreach_target.h>
//   #include <hwy/highway.h>
//
// So that every target gives the same bytes, it uses no MulAdd, no approximate operation, and no sum of floats whose
// order follows the vector's width.

#include "base/simd.hpp"

// NOLINTBEGIN(cppcoreguidelines-macro-usage,bugprone-macro-parentheses)
#define HWY_DISABLE_F16C
#define HWY_DISABLE_PCLMUL_AES
// The other portable target has one lane, and cannot take a pixel apart.
#define HWY_BROKEN_EMU128 0

#if defined(__x86_64__) && !defined(__SSSE3__) && !defined(HWY_COMPILE_ONLY_STATIC)
#define HWY_DISABLED_TARGETS ((HWY_AVX2 - 1) | HWY_SSE4)
/// The version of `function` for a Simd. Highway's own dispatch needs its shared library, which is slow to start.
#define OFFSTAGE_DISPATCH(simd, function)                  \
  ((simd) == ::offstage::Simd::avx2    ? N_AVX2::function  \
   : (simd) == ::offstage::Simd::ssse3 ? N_SSSE3::function \
                                       : HWY_STATIC_DISPATCH(function))
#else
#ifndef HWY_COMPILE_ONLY_STATIC
#define HWY_COMPILE_ONLY_STATIC
#endif
#define OFFSTAGE_DISPATCH(simd, function) (static_cast<void>(simd), HWY_STATIC_DISPATCH(function))
#endif
// NOLINTEND(cppcoreguidelines-macro-usage,bugprone-macro-parentheses)

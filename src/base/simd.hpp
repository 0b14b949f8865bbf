#pragma once

#include <cstdint>

namespace offstage {

/// The instructions that vector code may use. Every choice gives the same bytes. `baseline` is what the compiler may
/// assume: NEON on arm64, and on x86-64 SSE2 or, with Highway before 1.0.4, plain C++.
enum class Simd : std::uint8_t { baseline, ssse3, avx2 };

/// The fastest that this CPU has.
inline Simd best_simd() {
#ifdef __x86_64__
  // Highway's AVX2 target takes the others for granted.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma")) {
    return Simd::avx2;
  }
  if (__builtin_cpu_supports("ssse3")) return Simd::ssse3;
#endif
  return Simd::baseline;
}

}  // namespace offstage

#pragma once

#include <cstdint>

namespace offstage::image {

/// The instructions that a routine may use. Every choice gives the same bytes.
enum class Simd : std::uint8_t { portable, avx2 };

/// The fastest that this processor has.
inline Simd best_simd() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return Simd::avx2;
#endif
  return Simd::portable;
}

}  // namespace offstage::image

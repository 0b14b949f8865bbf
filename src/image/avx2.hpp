#pragma once

#include "base/simd.hpp"

// For the source files that hold vector code, all of which lies inside `#ifdef __x86_64__`.
#ifdef __x86_64__

#include <immintrin.h>

namespace offstage::image::avx2 {

[[gnu::target("avx2")]] inline __m256i load(const void* from) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}

[[gnu::target("avx2")]] inline void store(void* to, __m256i value) {
  _mm256_storeu_si256(static_cast<__m256i*>(to), value);
}

/// Eight pixels, each with its alpha in all four channels.
[[gnu::target("avx2")]] inline __m256i alphas(__m256i pixels) {
  const __m128i pick = _mm_setr_epi8(3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15);
  return _mm256_shuffle_epi8(pixels, _mm256_broadcastsi128_si256(pick));
}

}  // namespace offstage::image::avx2

#endif

namespace offstage::image {

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2"), gnu::flatten]] void compiled_for_avx2(const Work& work) {
  work();
}
#endif

/// Runs `work` as it is compiled for those instructions. Its `omp simd` loops are then its vector code.
template <class Work>
void with_simd([[maybe_unused]] Simd simd, const Work& work) {
#ifdef __x86_64__
  if (simd == Simd::avx2) return compiled_for_avx2(work);
#endif
  work();
}

}  // namespace offstage::image

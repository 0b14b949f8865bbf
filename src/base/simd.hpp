#pragma once

#include <cstdint>

namespace offstage::image {

/// The instructions that a routine may use. Every choice gives the same bytes.
enum class Simd : std::uint8_t { portable, avx2 };

/// The fastest that this CPU has.
inline Simd best_simd() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return Simd::avx2;
#endif
  return Simd::portable;
}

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

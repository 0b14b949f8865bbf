#include "image/compare/pixel_deltas.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "image/avx2.hpp"

namespace offstage::image {
namespace {

int delta_of(Rgba8 a, Rgba8 b) {
  if (a.alpha == 0 && b.alpha == 0) return 0;
  return std::max(
      {std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue), std::abs(a.alpha - b.alpha)});
}

#ifdef __x86_64__
constexpr std::size_t delta_group = 32;

/// Eight deltas, one in each lane of 32 bits.
[[gnu::target("avx2")]] __m256i eight_deltas(const Rgba8* first, const Rgba8* second) {
  const __m256i a = avx2::load(first);
  const __m256i b = avx2::load(second);
  const __m256i higher = _mm256_max_epu8(a, b);
  const __m256i clear = _mm256_cmpeq_epi32(_mm256_srli_epi32(higher, 24), _mm256_setzero_si256());
  __m256i gaps = _mm256_andnot_si256(clear, _mm256_sub_epi8(higher, _mm256_min_epu8(a, b)));
  gaps = _mm256_max_epu8(gaps, _mm256_slli_epi32(gaps, 16));
  return _mm256_srli_epi32(_mm256_max_epu8(gaps, _mm256_slli_epi32(gaps, 8)), 24);
}

/// `deltas` holds whole groups.
[[gnu::target("avx2")]] int pixel_deltas_avx2(const Rgba8* first, const Rgba8* second, std::span<std::uint8_t> deltas) {
  const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  __m256i largest = _mm256_setzero_si256();
  for (std::size_t x = 0; x < deltas.size(); x += delta_group, first += delta_group, second += delta_group) {
    const __m256i left = _mm256_packus_epi32(eight_deltas(first, second), eight_deltas(first + 8, second + 8));
    const __m256i right =
        _mm256_packus_epi32(eight_deltas(first + 16, second + 16), eight_deltas(first + 24, second + 24));
    const __m256i group = _mm256_permutevar8x32_epi32(_mm256_packus_epi16(left, right), in_order);
    avx2::store(&deltas[x], group);
    largest = _mm256_max_epu8(largest, group);
  }
  std::array<std::uint8_t, delta_group> lanes{};
  avx2::store(lanes.data(), largest);
  return std::ranges::max(lanes);
}
#endif

}  // namespace

int pixel_deltas(std::span<const Rgba8> first, std::span<const Rgba8> second, std::span<std::uint8_t> deltas,
                 [[maybe_unused]] Simd simd) {
  int largest = 0;
  std::size_t x = 0;
#ifdef __x86_64__
  if (simd == Simd::avx2) {
    x = deltas.size() - deltas.size() % delta_group;
    largest = pixel_deltas_avx2(first.data(), second.data(), deltas.first(x));
  }
#endif
  for (; x < deltas.size(); ++x) {
    deltas[x] = static_cast<std::uint8_t>(delta_of(first[x], second[x]));
    largest = std::max<int>(largest, deltas[x]);
  }
  return largest;
}

std::uint8_t deep_delta(const Rgba16& first, const Rgba16& second) {
  if (first.back() == 0 && second.back() == 0) return 0;
  int largest = 0;
  for (std::size_t c = 0; c < first.size(); ++c) largest = std::max(largest, std::abs(first[c] - second[c]));
  return static_cast<std::uint8_t>((largest + 256) / 257);
}

}  // namespace offstage::image

#include "image/codec/png/png_filter.hpp"

#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "image/avx2.hpp"

namespace offstage::image {
namespace {

template <PngFilter filter>
int predicted(int left, int above, int corner) {
  if constexpr (filter == PngFilter::none) return 0;
  if constexpr (filter == PngFilter::sub) return left;
  if constexpr (filter == PngFilter::up) return above;
  if constexpr (filter == PngFilter::average) return (left + above) / 2;
  const int to_left = std::abs(above - corner);
  const int to_above = std::abs(left - corner);
  const int to_corner = std::abs(left + above - 2 * corner);
  if (to_left <= to_above && to_left <= to_corner) return left;
  return to_above <= to_corner ? above : corner;
}

/// Calls `work` with the filter as a constant, so that each has its own loop.
template <class Work>
void with_filter(PngFilter filter, const Work& work) {
  switch (filter) {
    case PngFilter::none: return work(std::integral_constant<PngFilter, PngFilter::none>{});
    case PngFilter::sub: return work(std::integral_constant<PngFilter, PngFilter::sub>{});
    case PngFilter::up: return work(std::integral_constant<PngFilter, PngFilter::up>{});
    case PngFilter::average: return work(std::integral_constant<PngFilter, PngFilter::average>{});
    case PngFilter::paeth: return work(std::integral_constant<PngFilter, PngFilter::paeth>{});
  }
}

// Each vector routine returns how far it got, and scalar code does the rest.
#ifdef __x86_64__
[[gnu::target("avx2")]] __m256i byte_distance(__m256i a, __m256i b) {
  return _mm256_sub_epi8(_mm256_max_epu8(a, b), _mm256_min_epu8(a, b));
}

[[gnu::target("avx2")]] __m256i bytes_at_most(__m256i a, __m256i b) {
  return _mm256_cmpeq_epi8(_mm256_min_epu8(a, b), a);
}

template <PngFilter filter>
[[gnu::target("avx2")]] __m256i predicted_bytes(__m256i left, __m256i above, __m256i corner) {
  if constexpr (filter == PngFilter::none) return _mm256_setzero_si256();
  if constexpr (filter == PngFilter::sub) return left;
  if constexpr (filter == PngFilter::up) return above;
  if constexpr (filter == PngFilter::average) {
    const __m256i odd = _mm256_and_si256(_mm256_xor_si256(left, above), _mm256_set1_epi8(1));
    return _mm256_sub_epi8(_mm256_avg_epu8(left, above), odd);
  }
  // The corner can win only when it lies between the others, and then its distance fits in a byte.
  const __m256i to_left = byte_distance(above, corner);
  const __m256i to_above = byte_distance(left, corner);
  const __m256i outside = _mm256_cmpeq_epi8(bytes_at_most(corner, left), bytes_at_most(corner, above));
  const __m256i to_corner = _mm256_or_si256(outside, byte_distance(to_left, to_above));
  const __m256i nearer = _mm256_blendv_epi8(above, left, bytes_at_most(to_left, to_above));
  return _mm256_blendv_epi8(corner, nearer, bytes_at_most(_mm256_min_epu8(to_left, to_above), to_corner));
}

template <PngFilter filter>
[[gnu::target("avx2")]] std::ptrdiff_t filter_avx2(const RowPair& rows, std::uint8_t* residues) {
  const std::uint8_t* row = rows.current().data();
  const std::uint8_t* above = rows.above().data();
  const std::ptrdiff_t size = std::ssize(rows.current());
  const int step = rows.pixel_bytes();
  std::ptrdiff_t i = 0;
  for (; i + 32 <= size; i += 32) {
    const __m256i guess =
        predicted_bytes<filter>(avx2::load(row + i - step), avx2::load(above + i), avx2::load(above + i - step));
    avx2::store(residues + i, _mm256_sub_epi8(avx2::load(row + i), guess));
  }
  return i;
}

/// One pixel, a channel to a word. Each waits for the one to its left, so the chain from `left` is kept short.
template <PngFilter filter>
[[gnu::target("avx2")]] __m128i predicted_words(__m128i left, __m128i above, __m128i corner) {
  if constexpr (filter == PngFilter::sub) return left;
  if constexpr (filter == PngFilter::average) return _mm_srli_epi16(_mm_add_epi16(left, above), 1);
  const __m128i pivot = _mm_sub_epi16(_mm_sub_epi16(_mm_mullo_epi16(corner, _mm_set1_epi16(3)), above), left);
  const __m128i low = _mm_min_epi16(left, above);
  const __m128i high = _mm_max_epi16(left, above);
  // Both ends can win only if all three are equal. Masks are quicker here than blends.
  const __m128i to_low = _mm_andnot_si128(_mm_cmpgt_epi16(high, pivot), _mm_xor_si128(low, corner));
  const __m128i to_high = _mm_andnot_si128(_mm_cmpgt_epi16(pivot, low), _mm_xor_si128(high, corner));
  return _mm_xor_si128(_mm_xor_si128(corner, to_low), to_high);
}

template <PngFilter filter>
[[gnu::target("avx2")]] std::ptrdiff_t unfilter_avx2(const std::uint8_t* residues, RowPair& rows) {
  std::uint8_t* row = rows.current().data();
  const std::uint8_t* above = rows.above().data();
  const std::ptrdiff_t size = std::ssize(rows.current());
  const int step = rows.pixel_bytes();
  std::ptrdiff_t i = 0;
  if constexpr (filter == PngFilter::none || filter == PngFilter::up) {
    for (; i + 32 <= size; i += 32) {
      const __m256i up = avx2::load(above + i);
      avx2::store(row + i, _mm256_add_epi8(avx2::load(residues + i), predicted_bytes<filter>(up, up, up)));
    }
  } else {
    __m128i left = _mm_setzero_si128();
    __m128i corner = left;
    for (; i + 8 <= size; i += step) {
      const __m128i up = _mm_cvtepu8_epi16(_mm_loadu_si64(above + i));
      left = _mm_add_epi8(_mm_cvtepu8_epi16(_mm_loadu_si64(residues + i)), predicted_words<filter>(left, up, corner));
      corner = up;
      _mm_storeu_si64(row + i, _mm_packus_epi16(left, left));
    }
  }
  return i;
}

// Both touch 32 bytes of RGB to move 24, so they stop 11 pixels from the end.
[[gnu::target("avx2")]] std::size_t drop_alpha_avx2(std::span<const Rgba8> pixels, std::uint8_t* rgb) {
  const __m256i pack = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0));
  const __m256i join = _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0);
  std::size_t i = 0;
  for (; i + 11 <= pixels.size(); i += 8) {
    avx2::store(rgb + 3 * i, _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(avx2::load(&pixels[i]), pack), join));
  }
  return i;
}

[[gnu::target("avx2")]] std::size_t add_alpha_avx2(const std::uint8_t* rgb, std::span<Rgba8> pixels) {
  const __m256i split = _mm256_setr_epi32(0, 1, 2, 0, 3, 4, 5, 0);
  const __m256i spread = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0));
  const __m256i opaque = _mm256_slli_epi32(_mm256_set1_epi32(255), 24);
  std::size_t i = 0;
  for (; i + 11 <= pixels.size(); i += 8) {
    const __m256i colors = _mm256_shuffle_epi8(_mm256_permutevar8x32_epi32(avx2::load(rgb + 3 * i), split), spread);
    avx2::store(&pixels[i], _mm256_or_si256(colors, opaque));
  }
  return i;
}
#endif

template <PngFilter filter>
void filter_with(const RowPair& rows, std::uint8_t* residues, [[maybe_unused]] Simd simd) {
  std::ptrdiff_t i = 0;
#ifdef __x86_64__
  if (simd == Simd::avx2) i = filter_avx2<filter>(rows, residues);
#endif
  const std::uint8_t* row = rows.current().data();
  const std::uint8_t* above = rows.above().data();
  const int step = rows.pixel_bytes();
  for (const std::ptrdiff_t size = std::ssize(rows.current()); i < size; ++i) {
    residues[i] = static_cast<std::uint8_t>(row[i] - predicted<filter>(row[i - step], above[i], above[i - step]));
  }
}

template <PngFilter filter>
void unfilter_with(const std::uint8_t* residues, RowPair& rows, [[maybe_unused]] Simd simd) {
  std::ptrdiff_t i = 0;
#ifdef __x86_64__
  if (simd == Simd::avx2) i = unfilter_avx2<filter>(residues, rows);
#endif
  std::uint8_t* row = rows.current().data();
  const std::uint8_t* above = rows.above().data();
  const int step = rows.pixel_bytes();
  for (const std::ptrdiff_t size = std::ssize(rows.current()); i < size; ++i) {
    row[i] = static_cast<std::uint8_t>(residues[i] + predicted<filter>(row[i - step], above[i], above[i - step]));
  }
}

}  // namespace

void filter_row(PngFilter filter, const RowPair& rows, std::uint8_t* residues, Simd simd) {
  with_filter(filter, [&](auto constant) { filter_with<constant.value>(rows, residues, simd); });
}

void unfilter_row(PngFilter filter, const std::uint8_t* residues, RowPair& rows, Simd simd) {
  with_filter(filter, [&](auto constant) { unfilter_with<constant.value>(residues, rows, simd); });
}

void drop_alpha(std::span<const Rgba8> pixels, std::uint8_t* rgb, [[maybe_unused]] Simd simd) {
  std::size_t i = 0;
#ifdef __x86_64__
  if (simd == Simd::avx2) i = drop_alpha_avx2(pixels, rgb);
#endif
  for (; i < pixels.size(); ++i) std::memcpy(rgb + 3 * i, &pixels[i], 3);
}

void add_alpha(const std::uint8_t* rgb, std::span<Rgba8> pixels, [[maybe_unused]] Simd simd) {
  std::size_t i = 0;
#ifdef __x86_64__
  if (simd == Simd::avx2) i = add_alpha_avx2(rgb, pixels);
#endif
  for (; i < pixels.size(); ++i) pixels[i] = {rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2], 255};
}

}  // namespace offstage::image

#include "image/resample_rows.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "image/avx2.hpp"

// Vector and scalar code add the same numbers in the same order, which is what makes their bytes equal.
namespace offstage::image {
namespace {

std::uint8_t nearest_level(float value) { return static_cast<std::uint8_t>(std::clamp(std::lrint(value), 0L, 255L)); }

void filter_row_portable(const float* in, const Weights& weights, float* out) {
  for (int x = 0; x < weights.outputs(); ++x, out += 4) {
    const Weights::Run run = weights[x];
    const float* from = in + std::ptrdiff_t{4} * run.first;
    const float* weight = run.weights.data();
    std::array<float, 4> even{};
    std::array<float, 4> odd{};
    for (std::size_t tap = 0; tap < run.weights.size(); tap += 2, from += 8) {
      for (int c = 0; c < 4; ++c) even[c] += from[c] * weight[tap];
      for (int c = 0; c < 4; ++c) odd[c] += from[4 + c] * weight[tap + 1];
    }
    for (int c = 0; c < 4; ++c) out[c] = even[c] + odd[c];
  }
}

#ifdef __x86_64__
/// Eight pixels as floats, two to a register.
struct EightPixels {
  __m256 a, b, c, d;
};

[[gnu::target("avx2")]] __m256 plus_product(__m256 sum, __m256 value, __m256 weight) {
  return _mm256_add_ps(sum, _mm256_mul_ps(value, weight));
}

[[gnu::target("avx2")]] void accumulate(EightPixels& sum, const EightPixels& value, __m256 weight) {
  sum = {plus_product(sum.a, value.a, weight), plus_product(sum.b, value.b, weight),
         plus_product(sum.c, value.c, weight), plus_product(sum.d, value.d, weight)};
}

[[gnu::target("avx2")]] __m256 load_two(const Rgba8* from) {
  return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadu_si64(from)));
}

[[gnu::target("avx2")]] EightPixels load_eight(const float* from) {
  return {_mm256_loadu_ps(from), _mm256_loadu_ps(from + 8), _mm256_loadu_ps(from + 16), _mm256_loadu_ps(from + 24)};
}

/// Returns how many pixels it did.
[[gnu::target("avx2")]] std::size_t add_pixel_rows_avx2(const Rgba8* top, std::size_t stride,
                                                        std::span<const float> weights, std::span<float> out,
                                                        bool fresh) {
  std::size_t x = 0;
  for (; x + 8 <= out.size() / 4; x += 8) {
    float* to = &out[4 * x];
    EightPixels sum = fresh ? EightPixels{} : load_eight(to);
    const Rgba8* from = top + x;
    for (std::size_t tap = 0; tap < weights.size(); ++tap) {
      const Rgba8* row = from + tap * stride;
      accumulate(sum, {load_two(row), load_two(row + 2), load_two(row + 4), load_two(row + 6)},
                 _mm256_set1_ps(weights[tap]));
    }
    _mm256_storeu_ps(to, sum.a);
    _mm256_storeu_ps(to + 8, sum.b);
    _mm256_storeu_ps(to + 16, sum.c);
    _mm256_storeu_ps(to + 24, sum.d);
  }
  return x;
}

/// Returns how many pixels it did.
[[gnu::target("avx2")]] std::size_t sum_float_rows_avx2(const float* const* rows, std::span<const float> weights,
                                                        std::span<Rgba8> out) {
  const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  std::size_t x = 0;
  for (; x + 8 <= out.size(); x += 8) {
    EightPixels sum{};
    for (std::size_t tap = 0; tap < weights.size(); ++tap) {
      accumulate(sum, load_eight(rows[tap] + 4 * x), _mm256_set1_ps(weights[tap]));
    }
    const __m256i bytes = _mm256_packus_epi16(_mm256_packs_epi32(_mm256_cvtps_epi32(sum.a), _mm256_cvtps_epi32(sum.b)),
                                              _mm256_packs_epi32(_mm256_cvtps_epi32(sum.c), _mm256_cvtps_epi32(sum.d)));
    avx2::store(&out[x], _mm256_permutevar8x32_epi32(_mm256_min_epu8(bytes, avx2::alphas(bytes)), in_order));
  }
  return x;
}

[[gnu::target("avx2")]] void store_halves_added(float* to, __m256 sum) {
  _mm_storeu_ps(to, _mm_add_ps(_mm256_castps256_ps128(sum), _mm256_extractf128_ps(sum, 1)));
}

/// A register holds a row's even taps in one half and its odd taps in the other.
[[gnu::target("avx2")]] void filter_band_avx2(Band in, const Weights& weights, Band out) {
  const __m256i to_halves = _mm256_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1);
  const int outputs = weights.outputs();
  for (int x = 0; x < outputs; ++x) {
    const Weights::Run run = weights[x];
    EightPixels sum{};
    std::ptrdiff_t at = std::ptrdiff_t{4} * run.first;
    for (std::size_t tap = 0; tap < run.weights.size(); tap += 2, at += 8) {
      const __m256 pair = _mm256_castsi256_ps(_mm256_broadcastq_epi64(_mm_loadu_si64(&run.weights[tap])));
      accumulate(sum,
                 {_mm256_loadu_ps(in[0] + at), _mm256_loadu_ps(in[1] + at), _mm256_loadu_ps(in[2] + at),
                  _mm256_loadu_ps(in[3] + at)},
                 _mm256_permutevar_ps(pair, to_halves));
    }
    const std::ptrdiff_t to = std::ptrdiff_t{4} * x;
    store_halves_added(out[0] + to, sum.a);
    store_halves_added(out[1] + to, sum.b);
    store_halves_added(out[2] + to, sum.c);
    store_halves_added(out[3] + to, sum.d);
  }
}
#endif

/// Adds to `out`, or replaces it if `fresh`.
void add_pixel_rows(const Rgba8* top, std::size_t stride, std::span<const float> weights, std::span<float> out,
                    bool fresh, [[maybe_unused]] Simd simd) {
  std::size_t x = 0;
#ifdef __x86_64__
  if (simd == Simd::avx2) x = add_pixel_rows_avx2(top, stride, weights, out, fresh);
#endif
  for (; x < out.size() / 4; ++x) {
    std::array<float, 4> sum{};
    if (!fresh) std::copy_n(&out[4 * x], 4, sum.begin());
    for (std::size_t tap = 0; tap < weights.size(); ++tap) {
      const Rgba8 pixel = top[tap * stride + x];
      const std::array<int, 4> levels{pixel.red, pixel.green, pixel.blue, pixel.alpha};
      for (int c = 0; c < 4; ++c) sum[c] += static_cast<float>(levels[c]) * weights[tap];
    }
    std::copy(sum.begin(), sum.end(), &out[4 * x]);
  }
}

}  // namespace

void sum_pixel_rows(const Rgba8* top, std::size_t stride, std::span<const float> weights, std::span<float> out,
                    Simd simd) {
  // The CPU can fetch ahead along only so many rows at once.
  constexpr std::size_t rows_at_once = 12;
  for (std::size_t tap = 0; tap < weights.size(); tap += rows_at_once) {
    const std::size_t count = std::min(rows_at_once, weights.size() - tap);
    add_pixel_rows(top + tap * stride, stride, weights.subspan(tap, count), out, tap == 0, simd);
  }
}

void sum_float_rows(const float* const* rows, std::span<const float> weights, std::span<Rgba8> out,
                    [[maybe_unused]] Simd simd) {
  std::size_t x = 0;
#ifdef __x86_64__
  if (simd == Simd::avx2) x = sum_float_rows_avx2(rows, weights, out);
#endif
  for (; x < out.size(); ++x) {
    std::array<float, 4> sum{};
    for (std::size_t tap = 0; tap < weights.size(); ++tap) {
      for (int c = 0; c < 4; ++c) sum[c] += rows[tap][4 * x + c] * weights[tap];
    }
    const std::uint8_t alpha = nearest_level(sum[3]);
    out[x] = {std::min(nearest_level(sum[0]), alpha), std::min(nearest_level(sum[1]), alpha),
              std::min(nearest_level(sum[2]), alpha), alpha};
  }
}

void filter_band(const Band& in, const Weights& weights, const Band& out, [[maybe_unused]] Simd simd) {
#ifdef __x86_64__
  if (simd == Simd::avx2) {
    filter_band_avx2(in, weights, out);
    return;
  }
#endif
  for (int row = 0; row < band_rows; ++row) filter_row_portable(in[row], weights, out[row]);
}

}  // namespace offstage::image

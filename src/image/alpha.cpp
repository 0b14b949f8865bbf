#include "image/alpha.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "image/avx2.hpp"

namespace offstage::image {
namespace {

std::uint8_t scaled_by(int value, int share) { return static_cast<std::uint8_t>((value * share + 127) / 255); }

std::uint8_t divided_by(int value, int alpha) {
  return static_cast<std::uint8_t>(alpha == 0 ? 0 : std::min(255, (value * 255 + alpha / 2) / alpha));
}

Rgba8 pixel_over(Rgba8 top, Rgba8 under) {
  const auto over = [clear = 255 - top.alpha](int upper, int lower) {
    return static_cast<std::uint8_t>(std::min(255, upper + scaled_by(lower, clear)));
  };
  return {over(top.red, under.red), over(top.green, under.green), over(top.blue, under.blue),
          over(top.alpha, under.alpha)};
}

// Each vector routine does whole groups of eight, and returns the pixels that are left.
#ifdef __x86_64__
[[gnu::target("avx2")]] __m256i scaled_words(__m256i values, __m256i shares) {
  const __m256i product = _mm256_add_epi16(_mm256_mullo_epi16(values, shares), _mm256_set1_epi16(128));
  return _mm256_mulhi_epu16(product, _mm256_set1_epi16(257));
}

[[gnu::target("avx2")]] __m256i scaled_bytes(__m256i values, __m256i shares) {
  const __m256i zero = _mm256_setzero_si256();
  return _mm256_packus_epi16(scaled_words(_mm256_unpacklo_epi8(values, zero), _mm256_unpacklo_epi8(shares, zero)),
                             scaled_words(_mm256_unpackhi_epi8(values, zero), _mm256_unpackhi_epi8(shares, zero)));
}

[[gnu::target("avx2")]] std::span<Rgba8> premultiply_avx2(std::span<Rgba8> pixels) {
  const __m256i keep_alpha = _mm256_slli_epi32(_mm256_set1_epi32(255), 24);
  for (; pixels.size() >= 8; pixels = pixels.subspan(8)) {
    const __m256i group = avx2::load(pixels.data());
    avx2::store(pixels.data(), scaled_bytes(group, _mm256_or_si256(avx2::alphas(group), keep_alpha)));
  }
  return pixels;
}

[[gnu::target("avx2")]] __m256i group_over(__m256i top, __m256i under) {
  return _mm256_adds_epu8(top, scaled_bytes(under, _mm256_xor_si256(avx2::alphas(top), _mm256_set1_epi8(-1))));
}

[[gnu::target("avx2")]] std::span<Rgba8> underlay_avx2(std::span<Rgba8> pixels, Rgba8 color) {
  const __m256i under = _mm256_set1_epi32(std::bit_cast<int>(color));
  for (; pixels.size() >= 8; pixels = pixels.subspan(8)) {
    avx2::store(pixels.data(), group_over(avx2::load(pixels.data()), under));
  }
  return pixels;
}

/// It leaves none: most of its runs are short.
[[gnu::target("avx2")]] std::span<Rgba8> overlay_avx2(std::span<Rgba8> pixels, const Rgba8* source) {
  for (; pixels.size() >= 8; pixels = pixels.subspan(8), source += 8) {
    avx2::store(pixels.data(), group_over(avx2::load(source), avx2::load(pixels.data())));
  }
  if (pixels.empty()) return {};
  const __m256i rest =
      _mm256_cmpgt_epi32(_mm256_set1_epi32(static_cast<int>(pixels.size())), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  int* const last = reinterpret_cast<int*>(pixels.data());
  const __m256i top = _mm256_maskload_epi32(reinterpret_cast<const int*>(source), rest);
  _mm256_maskstore_epi32(last, rest, group_over(top, _mm256_maskload_epi32(last, rest)));
  return {};
}

[[gnu::target("avx2")]] __m256i divided_channel(__m256i group, int shift, __m256 gain) {
  const __m256i value = _mm256_and_si256(_mm256_srli_epi32(group, shift), _mm256_set1_epi32(255));
  // A quotient is a half, or at least 1/510 from one. The 0.001 lifts halves clear of the float's error.
  const __m256 rounded = _mm256_add_ps(_mm256_mul_ps(_mm256_cvtepi32_ps(value), gain), _mm256_set1_ps(0.501F));
  return _mm256_slli_epi32(_mm256_cvttps_epi32(rounded), shift);
}

[[gnu::target("avx2")]] std::span<Rgba8> unpremultiply_avx2(std::span<Rgba8> pixels) {
  for (; pixels.size() >= 8; pixels = pixels.subspan(8)) {
    const __m256i loaded = avx2::load(pixels.data());
    const __m256i group = _mm256_min_epu8(loaded, avx2::alphas(loaded));
    const __m256i alpha = _mm256_srli_epi32(group, 24);
    const __m256 divisor = _mm256_max_ps(_mm256_cvtepi32_ps(alpha), _mm256_set1_ps(1));
    const __m256 gain = _mm256_div_ps(_mm256_set1_ps(255), divisor);
    __m256i result = _mm256_slli_epi32(alpha, 24);
    result = _mm256_or_si256(result, divided_channel(group, 0, gain));
    result = _mm256_or_si256(result, divided_channel(group, 8, gain));
    result = _mm256_or_si256(result, divided_channel(group, 16, gain));
    avx2::store(pixels.data(), result);
  }
  return pixels;
}
#endif

}  // namespace

void premultiply(std::span<Rgba8> pixels, [[maybe_unused]] Simd simd) {
#ifdef __x86_64__
  if (simd == Simd::avx2) pixels = premultiply_avx2(pixels);
#endif
  for (Rgba8& p : pixels) {
    p = {scaled_by(p.red, p.alpha), scaled_by(p.green, p.alpha), scaled_by(p.blue, p.alpha), p.alpha};
  }
}

void unpremultiply(std::span<Rgba8> pixels, [[maybe_unused]] Simd simd) {
#ifdef __x86_64__
  if (simd == Simd::avx2) pixels = unpremultiply_avx2(pixels);
#endif
  for (Rgba8& p : pixels) {
    p = {divided_by(p.red, p.alpha), divided_by(p.green, p.alpha), divided_by(p.blue, p.alpha), p.alpha};
  }
}

Bitmap premultiplied(StraightBitmap bitmap) {
  premultiply(bitmap.pixels());
  Bitmap result;
  result.size_ = bitmap.size_;
  result.capacity_ = bitmap.capacity_;
  result.pixels_ = std::move(bitmap.pixels_);
  return result;
}

StraightBitmap unpremultiplied(Bitmap bitmap) {
  unpremultiply(bitmap.pixels());
  StraightBitmap result;
  result.size_ = bitmap.size_;
  result.capacity_ = bitmap.capacity_;
  result.pixels_ = std::move(bitmap.pixels_);
  return result;
}

void underlay(std::span<Rgba8> pixels, Rgba8 color, [[maybe_unused]] Simd simd) {
#ifdef __x86_64__
  if (simd == Simd::avx2) pixels = underlay_avx2(pixels, color);
#endif
  for (Rgba8& pixel : pixels) pixel = pixel_over(pixel, color);
}

void overlay(std::span<Rgba8> pixels, const Rgba8* source, [[maybe_unused]] Simd simd) {
#ifdef __x86_64__
  if (simd == Simd::avx2) pixels = overlay_avx2(pixels, source);
#endif
  for (Rgba8& pixel : pixels) pixel = pixel_over(*source++, pixel);
}

void flood(std::span<Rgba8> pixels, Rgba8 color) {
  std::array<Rgba8, 8> group;
  group.fill(color);
  for (; pixels.size() >= group.size(); pixels = pixels.subspan(group.size())) {
    std::memcpy(pixels.data(), group.data(), sizeof group);
  }
  std::ranges::fill(pixels, color);
}

bool is_opaque(std::span<const Rgba8> pixels) {
  // The compiler vectorises a loop of fixed length with no exit.
  constexpr std::size_t block = 256;
  for (; pixels.size() >= block; pixels = pixels.subspan(block)) {
    std::uint32_t common = ~0U;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < block; ++i) common &= std::bit_cast<std::uint32_t>(pixels[i]);
    if (std::bit_cast<Rgba8>(common).alpha != 255) return false;
  }
  return std::all_of(pixels.begin(), pixels.end(), [](Rgba8 pixel) { return pixel.alpha == 255; });
}

}  // namespace offstage::image

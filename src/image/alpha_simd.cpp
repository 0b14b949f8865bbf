#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "base/highway.hpp"
#include "image/alpha.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/alpha_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offstage::image::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// `d` describes a vector of pixels, one in each lane of 32 bits.

/// Each pixel becomes `changed(d, pixels)`.
template <class Change>
HWY_INLINE void change_pixels(std::span<Rgba8> pixels, const Change& changed) {
  std::size_t x = 0;
  const auto change_by = [&]<class D>(D d) HWY_ATTR {
    const hn::Repartition<std::uint8_t, D> bytes;
    for (; x + hn::Lanes(d) <= pixels.size(); x += hn::Lanes(d)) {
      const auto loaded = hn::BitCast(d, hn::LoadU(bytes, &pixels[x].red));
      hn::StoreU(hn::BitCast(bytes, changed(d, loaded)), bytes, &pixels[x].red);
    }
  };
  change_by(hn::ScalableTag<std::uint32_t>());
  change_by(hn::CappedTag<std::uint32_t, 1>());
}

/// Each pixel's alpha in all four of its channels.
template <class D>
HWY_INLINE auto alphas_of(D d, hn::Vec<D> pixels) {
  alignas(16) static constexpr std::array<std::uint32_t, 4> picks{0x03030303, 0x07070707, 0x0B0B0B0B, 0x0F0F0F0F};
  return hn::TableLookupBytes(pixels, hn::LoadDup128(d, picks.data()));
}

/// Red and blue times `even`, and green and alpha times `odd`, over 255. The factors are pairs of 16 bits.
template <class D>
HWY_INLINE auto scaled_channels(D d, hn::Vec<D> pixels, hn::Vec<D> even, hn::Vec<D> odd) {
  const hn::Repartition<std::uint16_t, D> words;
  const auto scaled = [&](auto levels, auto factors) HWY_ATTR {
    return hn::MulHigh(levels * hn::BitCast(words, factors) + hn::Set(words, 128), hn::Set(words, 257));
  };
  const auto pairs = hn::BitCast(words, pixels);
  return hn::BitCast(
      d, scaled(pairs & hn::Set(words, 255), even) | hn::ShiftLeft<8>(scaled(hn::ShiftRight<8>(pairs), odd)));
}

template <class D>
HWY_INLINE auto source_over(D d, hn::Vec<D> top, hn::Vec<D> under) {
  const hn::Repartition<std::uint8_t, D> bytes;
  const auto clear = hn::AndNot(alphas_of(d, top), hn::Set(d, 0x00FF00FF));
  const auto showing = scaled_channels(d, under, clear, clear);
  return hn::BitCast(d, hn::SaturatedAdd(hn::BitCast(bytes, top), hn::BitCast(bytes, showing)));
}

template <int shift, class D, class Gain>
HWY_INLINE auto gained_channel(D d, hn::Vec<D> pixels, Gain gain) {
  const hn::RebindToFloat<D> floats;
  const auto level = hn::BitCast(hn::RebindToSigned<D>(), hn::ShiftRight<shift>(pixels) & hn::Set(d, 255));
  // Added to 2^23, a float is rounded into its lowest bits.
  const auto rounded = hn::ConvertTo(floats, level) * gain + hn::Set(floats, 0x1p23F);
  if constexpr (shift == 0) return hn::BitCast(d, rounded) & hn::Set(d, 255);
  return hn::ShiftLeft<shift>(hn::BitCast(d, rounded)) & hn::Set(d, 255U << shift);
}

}  // namespace

void premultiply(std::span<Rgba8> pixels) {
  change_pixels(pixels, [](auto d, auto straight) HWY_ATTR {
    const auto alpha = alphas_of(d, straight) & hn::Set(d, 0x00FF00FF);
    return scaled_channels(d, straight, alpha, alpha | hn::Set(d, 0x00FF0000));
  });
}

void unpremultiply(std::span<Rgba8> pixels) {
  change_pixels(pixels, []<class D>(D d, auto loaded) HWY_ATTR {
    const hn::Repartition<std::uint8_t, D> bytes;
    const hn::RebindToFloat<D> floats;
    const auto capped = hn::BitCast(d, hn::Min(hn::BitCast(bytes, loaded), hn::BitCast(bytes, alphas_of(d, loaded))));
    const auto alpha = hn::ConvertTo(floats, hn::BitCast(hn::RebindToSigned<D>(), hn::ShiftRight<24>(loaded)));
    // A quotient is a half, or at least 1/510 from one. The 0.001 lifts halves clear of the float's error.
    const auto gain = hn::Set(floats, 255.001F) / hn::Max(alpha, hn::Set(floats, 1));
    return (loaded & hn::Set(d, 0xFF000000)) | gained_channel<0>(d, capped, gain) | gained_channel<8>(d, capped, gain) |
           gained_channel<16>(d, capped, gain);
  });
}

void underlay(std::span<Rgba8> pixels, Rgba8 color) {
  const auto under = std::bit_cast<std::uint32_t>(color);
  change_pixels(pixels, [=](auto d, auto top) HWY_ATTR { return source_over(d, top, hn::Set(d, under)); });
}

bool is_opaque(std::span<const Rgba8> pixels) {
  const hn::ScalableTag<std::uint32_t> d;
  const hn::Repartition<std::uint8_t, decltype(d)> bytes;
  constexpr std::size_t block = 256;
  for (; pixels.size() >= block; pixels = pixels.subspan(block)) {
    auto common = hn::Set(d, ~0U);
    HWY_UNROLL(8)
    for (std::size_t x = 0; x < block; x += hn::Lanes(d)) common &= hn::BitCast(d, hn::LoadU(bytes, &pixels[x].red));
    if (!hn::AllTrue(d, hn::ShiftRight<24>(common) == hn::Set(d, 255))) return false;
  }
  return std::ranges::all_of(pixels, [](Rgba8 pixel) { return pixel.alpha == 255; });
}

}  // namespace offstage::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offstage::image {

void premultiply(std::span<Rgba8> pixels, Simd simd) { OFFSTAGE_DISPATCH(simd, premultiply)(pixels); }

void unpremultiply(std::span<Rgba8> pixels, Simd simd) { OFFSTAGE_DISPATCH(simd, unpremultiply)(pixels); }

void underlay(std::span<Rgba8> pixels, Rgba8 color, Simd simd) { OFFSTAGE_DISPATCH(simd, underlay)(pixels, color); }

Bitmap premultiplied(StraightBitmap bitmap) {
  if (!is_opaque(bitmap.pixels())) premultiply(bitmap.pixels());
  return relabelled(std::move(bitmap));
}

Bitmap relabelled(StraightBitmap bitmap) {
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

void flood(std::span<Rgba8> pixels, Rgba8 color) {
  std::array<Rgba8, 8> group;
  group.fill(color);
  for (; pixels.size() >= group.size(); pixels = pixels.subspan(group.size())) {
    std::memcpy(pixels.data(), group.data(), sizeof group);
  }
  std::ranges::fill(pixels, color);
}

bool is_opaque(std::span<const Rgba8> pixels) { return OFFSTAGE_DISPATCH(best_simd(), is_opaque)(pixels); }

}  // namespace offstage::image
#endif

#include <array>
#include <cstddef>
#include <cstring>

#include "base/highway.hpp"
#include "image/alpha.hpp"
#include "image/codec/samples.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/codec/samples_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "image/codec/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace offstage::image::HWY_NAMESPACE {

// These two touch a whole vector of RGB to move three quarters of it, so they stop short of the end.

void drop_alpha(std::span<const Rgba8> pixels, std::uint8_t* rgb) {
  const RowBytes d;
  std::size_t i = 0;
  for (; 3 * i + vector_bytes <= 3 * pixels.size(); i += vector_pixels)
    hn::StoreU(without_alpha(hn::LoadU(d, &pixels[i].red)), d, rgb + 3 * i);
  for (; i < pixels.size(); ++i) std::memcpy(rgb + 3 * i, &pixels[i], 3);
}

void add_alpha(const std::uint8_t* rgb, std::span<Rgba8> pixels) {
  static constexpr std::array<std::int32_t, 8> split{0, 1, 2, 0, 3, 4, 5};
  alignas(16) static constexpr std::array<std::uint8_t, 16> spread{0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11};
  const RowBytes d;
  const ByteVector opaque = hn::BitCast(d, hn::Set(RowPixels(), 0xFF000000));
  std::size_t i = 0;
  for (; 3 * i + vector_bytes <= 3 * pixels.size(); i += vector_pixels) {
    const auto parted = hn::TableLookupLanes(hn::BitCast(RowPixels(), hn::LoadU(d, rgb + 3 * i)),
                                             hn::SetTableIndices(RowPixels(), split.data()));
    hn::StoreU(hn::TableLookupBytes(hn::BitCast(d, parted), hn::LoadDup128(d, spread.data())) | opaque, d,
               &pixels[i].red);
  }
  for (; i < pixels.size(); ++i) pixels[i] = {rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2], 255};
}

}  // namespace offstage::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offstage::image {

void to_samples(std::span<const Rgba8> pixels, int channels, std::uint8_t* samples) {
  if (channels == 3) {
    drop_alpha(pixels, samples, best_simd());
  } else {
    std::memcpy(samples, pixels.data(), pixels.size_bytes());
    unpremultiply({reinterpret_cast<Rgba8*>(samples), pixels.size()});
  }
}

void drop_alpha(std::span<const Rgba8> pixels, std::uint8_t* rgb, Simd simd) {
  OFFSTAGE_DISPATCH(simd, drop_alpha)(pixels, rgb);
}

void add_alpha(const std::uint8_t* rgb, std::span<Rgba8> pixels, Simd simd) {
  OFFSTAGE_DISPATCH(simd, add_alpha)(rgb, pixels);
}

}  // namespace offstage::image
#endif

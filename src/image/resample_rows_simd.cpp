#include <algorithm>
#include <array>
#include <cstdint>

#include "base/highway.hpp"
#include "image/resample_rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/resample_rows_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offstage::image::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// One pixel or two.
using Channels = hn::CappedTag<float, 8>;
using ChannelVector = hn::Vec<Channels>;
using OnePixel = hn::Full128<float>;
constexpr std::size_t channel_lanes = hn::MaxLanes(Channels());
constexpr std::size_t pixels_in_vector = channel_lanes / 4;

template <class D>
HWY_INLINE auto load_channels(D d, const Rgba8* from) {
  const auto levels = hn::LoadU(hn::Rebind<std::uint8_t, D>(), &from->red);
  return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<D>(), levels));
}

template <class D>
HWY_INLINE auto load_channels(D d, const FloatPixel* from) {
  return hn::LoadU(d, from->data());
}

/// Four sums are made at a time, so that none waits for its own last addition.
struct Group {
  ChannelVector a, b, c, d;
};
constexpr std::size_t group_pixels = 4 * pixels_in_vector;

template <class Pixel>
HWY_INLINE Group weighted(const Pixel* from, float weight) {
  const Channels d;
  const ChannelVector factor = hn::Set(d, weight);
  return {load_channels(d, from) * factor, load_channels(d, from + pixels_in_vector) * factor,
          load_channels(d, from + 2 * pixels_in_vector) * factor,
          load_channels(d, from + 3 * pixels_in_vector) * factor};
}

HWY_INLINE Group sum_of(const Group& x, const Group& y) { return {x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d}; }

HWY_INLINE void store_group(const Group& group, FloatPixel* to) {
  const Channels d;
  hn::StoreU(group.a, d, to->data());
  hn::StoreU(group.b, d, to[pixels_in_vector].data());
  hn::StoreU(group.c, d, to[2 * pixels_in_vector].data());
  hn::StoreU(group.d, d, to[3 * pixels_in_vector].data());
}

/// Adds to `out`, or replaces it if `is_first`.
template <class Pixel>
HWY_INLINE void add_source_rows(const Pixel* top, std::size_t stride, std::span<const float> weights,
                                std::span<FloatPixel> out, bool is_first) {
  std::size_t x = 0;
  for (; x + group_pixels <= out.size(); x += group_pixels) {
    Group sum = weighted(top + x, weights[0]);
    if (!is_first) sum = sum_of(sum, weighted(&out[x], 1));
    for (std::size_t tap = 1; tap < weights.size(); ++tap)
      sum = sum_of(sum, weighted(top + tap * stride + x, weights[tap]));
    store_group(sum, &out[x]);
  }
  for (const OnePixel d; x < out.size(); ++x) {
    auto sum = is_first ? hn::Zero(d) : load_channels(d, &out[x]);
    for (std::size_t tap = 0; tap < weights.size(); ++tap)
      sum = sum + load_channels(d, top + tap * stride + x) * hn::Set(d, weights[tap]);
    hn::StoreU(sum, d, out[x].data());
  }
}

/// Two vectors rounded to levels, with their lanes alternating. Highway's own conversions take several times as long.
HWY_INLINE auto interleaved_levels(ChannelVector even, ChannelVector odd) {
  const hn::RebindToUnsigned<Channels> bits;
  const hn::Repartition<std::int16_t, Channels> words;
  // Added to this, a float is rounded into its lowest bits.
  const ChannelVector rounder = hn::Set(Channels(), 0x1.8p23F);
  const auto both = hn::OddEven(hn::BitCast(words, hn::ShiftLeft<16>(hn::BitCast(bits, odd + rounder))),
                                hn::BitCast(words, even + rounder));
  return hn::Min(hn::Max(both, hn::Zero(words)), hn::Set(words, 255));
}

HWY_INLINE void store_result(const Group& group, Rgba8* to) {
  alignas(16) static constexpr std::array<std::uint8_t, 16> transpose{0, 4, 8,  12, 1, 5, 9,  13,
                                                                      2, 6, 10, 14, 3, 7, 11, 15};
  static constexpr auto in_order =
      pixels_in_vector == 1 ? std::array{0, 1, 2, 3, 0, 0, 0, 0} : std::array{0, 4, 1, 5, 2, 6, 3, 7};
  const hn::Repartition<std::uint8_t, Channels> bytes;
  const hn::RebindToUnsigned<Channels> lanes;
  // Each lane holds one channel of four pixels.
  const auto planes =
      hn::BitCast(lanes, interleaved_levels(group.a, group.c) | hn::ShiftLeft<8>(interleaved_levels(group.b, group.d)));
  const auto capped = hn::Min(hn::BitCast(bytes, planes), hn::BitCast(bytes, hn::Broadcast<3>(planes)));
  const auto pixels = hn::BitCast(lanes, hn::TableLookupBytes(capped, hn::LoadDup128(bytes, transpose.data())));
  hn::StoreU(hn::BitCast(bytes, hn::TableLookupLanes(pixels, hn::SetTableIndices(lanes, in_order.data()))), bytes,
             &to->red);
}

HWY_INLINE void store_result(const Group& group, FloatPixel* to) {
  const auto clamped = [](ChannelVector v)
                           HWY_ATTR { return hn::Clamp(v, hn::Zero(Channels()), hn::Set(Channels(), 1)); };
  store_group({clamped(group.a), clamped(group.b), clamped(group.c), clamped(group.d)}, to);
}

HWY_INLINE Group weighted_sum(const FloatPixel* const* rows, std::span<const float> weights, std::size_t x) {
  Group sum = weighted(rows[0] + x, weights[0]);
  for (std::size_t tap = 1; tap < weights.size(); ++tap) sum = sum_of(sum, weighted(rows[tap] + x, weights[tap]));
  return sum;
}

/// Every second tap from `first`, of each row. A vector of two pixels takes the taps between as well.
HWY_INLINE Group sum_alternate_taps(const Band& in, const Weights::Run& run, std::size_t first) {
  const Channels d;
  Group sum{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  for (std::size_t tap = first; tap < run.weights.size(); tap += 2) {
    const float* const pair = &run.weights[tap];
    const ChannelVector factor = hn::OddEvenBlocks(hn::Set(d, pair[1]), hn::Set(d, pair[0]));
    const std::size_t at = run.first + tap;
    sum = sum_of(sum, {load_channels(d, in[0] + at) * factor, load_channels(d, in[1] + at) * factor,
                       load_channels(d, in[2] + at) * factor, load_channels(d, in[3] + at) * factor});
  }
  return sum;
}

template <class V>
HWY_INLINE void store_sum_of_pixels(V pixels, FloatPixel& to) {
  const OnePixel d;
  if constexpr (pixels_in_vector == 1) {
    hn::StoreU(pixels, d, to.data());
  } else {
    hn::StoreU(hn::LowerHalf(d, pixels) + hn::UpperHalf(d, pixels), d, to.data());
  }
}

}  // namespace

template <class Pixel>
void sum_source_rows(const Pixel* top, std::size_t stride, std::span<const float> weights, std::span<FloatPixel> out) {
  // The CPU can fetch ahead along only so many rows at once.
  constexpr std::size_t rows_at_once = 12;
  for (std::size_t tap = 0; tap < weights.size(); tap += rows_at_once) {
    const std::size_t count = std::min(rows_at_once, weights.size() - tap);
    add_source_rows(top + tap * stride, stride, weights.subspan(tap, count), out, tap == 0);
  }
}

template <class Pixel>
void sum_filtered_rows(const FloatPixel* const* rows, std::span<const float> weights, std::span<Pixel> out) {
  static_assert(group_pixels <= spare_pixels);
  std::size_t x = 0;
  for (; x + group_pixels <= out.size(); x += group_pixels) store_result(weighted_sum(rows, weights, x), &out[x]);
  if (x == out.size()) return;
  std::array<Pixel, group_pixels> last;
  store_result(weighted_sum(rows, weights, x), last.data());
  std::copy_n(last.begin(), out.size() - x, &out[x]);
}

// At any width of vector, the even taps and the odd taps are summed apart.
void filter_band(Band in, const Weights& weights, Band out) {
  for (int x = 0, outputs = weights.outputs(); x < outputs; ++x) {
    const Weights::Run run = weights[x];
    Group sum = sum_alternate_taps(in, run, 0);
    if constexpr (pixels_in_vector == 1) sum = sum_of(sum, sum_alternate_taps(in, run, 1));
    store_sum_of_pixels(sum.a, out[0][x]);
    store_sum_of_pixels(sum.b, out[1][x]);
    store_sum_of_pixels(sum.c, out[2][x]);
    store_sum_of_pixels(sum.d, out[3][x]);
  }
}

// Dispatch cannot name a template.
constexpr auto sum_byte_rows = sum_source_rows<Rgba8>;
constexpr auto sum_float_rows = sum_source_rows<FloatPixel>;
constexpr auto sum_into_bytes = sum_filtered_rows<Rgba8>;
constexpr auto sum_into_floats = sum_filtered_rows<FloatPixel>;

}  // namespace offstage::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offstage::image {

void sum_source_rows(const Rgba8* top, std::size_t stride, std::span<const float> weights, std::span<FloatPixel> out,
                     Simd simd) {
  OFFSTAGE_DISPATCH(simd, sum_byte_rows)(top, stride, weights, out);
}

void sum_source_rows(const FloatPixel* top, std::size_t stride, std::span<const float> weights,
                     std::span<FloatPixel> out, Simd simd) {
  OFFSTAGE_DISPATCH(simd, sum_float_rows)(top, stride, weights, out);
}

void sum_filtered_rows(const FloatPixel* const* rows, std::span<const float> weights, std::span<Rgba8> out, Simd simd) {
  OFFSTAGE_DISPATCH(simd, sum_into_bytes)(rows, weights, out);
}

void sum_filtered_rows(const FloatPixel* const* rows, std::span<const float> weights, std::span<FloatPixel> out,
                       Simd simd) {
  OFFSTAGE_DISPATCH(simd, sum_into_floats)(rows, weights, out);
}

void filter_band(const Band& in, const Weights& weights, const Band& out, Simd simd) {
  OFFSTAGE_DISPATCH(simd, filter_band)(in, weights, out);
}

}  // namespace offstage::image
#endif

#include <algorithm>
#include <cstdlib>

#include "base/highway.hpp"
#include "image/compare/pixel_deltas.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/compare/pixel_deltas_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offstage::image::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Does whole vectors of pixels from `x`, which it moves on, and returns their largest delta.
template <class D>
HWY_INLINE int vector_deltas(D d, const Rgba8* first, const Rgba8* second, std::span<std::uint8_t> deltas,
                             std::size_t& x) {
  const hn::Repartition<std::uint8_t, D> bytes;
  auto largest = hn::Zero(d);
  for (; x + hn::Lanes(d) <= deltas.size(); x += hn::Lanes(d)) {
    const auto a = hn::LoadU(bytes, &first[x].red);
    const auto b = hn::LoadU(bytes, &second[x].red);
    const auto higher = hn::Max(a, b);
    const auto is_clear = hn::ShiftRight<24>(hn::BitCast(d, higher)) == hn::Zero(d);
    auto gaps = higher - hn::Min(a, b);
    gaps = hn::Max(gaps, hn::BitCast(bytes, hn::ShiftLeft<16>(hn::BitCast(d, gaps))));
    gaps = hn::Max(gaps, hn::BitCast(bytes, hn::ShiftLeft<8>(hn::BitCast(d, gaps))));
    const auto delta = hn::IfThenZeroElse(is_clear, hn::ShiftRight<24>(hn::BitCast(d, gaps)));
    hn::StoreU(hn::U8FromU32(delta), hn::Rebind<std::uint8_t, D>(), &deltas[x]);
    largest = hn::Max(largest, delta);
  }
  return static_cast<int>(hn::GetLane(hn::MaxOfLanes(d, largest)));
}

}  // namespace

int pixel_deltas(const Rgba8* first, const Rgba8* second, std::span<std::uint8_t> deltas) {
  std::size_t x = 0;
  const int largest = vector_deltas(hn::ScalableTag<std::uint32_t>(), first, second, deltas, x);
  return std::max(largest, vector_deltas(hn::CappedTag<std::uint32_t, 1>(), first, second, deltas, x));
}

}  // namespace offstage::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offstage::image {

int pixel_deltas(std::span<const Rgba8> first, std::span<const Rgba8> second, std::span<std::uint8_t> deltas,
                 Simd simd) {
  return OFFSTAGE_DISPATCH(simd, pixel_deltas)(first.data(), second.data(), deltas);
}

std::uint8_t deep_delta(const Rgba16& first, const Rgba16& second) {
  if (first.back() == 0 && second.back() == 0) return 0;
  int largest = 0;
  for (std::size_t c = 0; c < first.size(); ++c) largest = std::max(largest, std::abs(first[c] - second[c]));
  return static_cast<std::uint8_t>((largest + 256) / 257);
}

}  // namespace offstage::image
#endif

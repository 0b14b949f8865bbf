#include <array>
#include <bit>

#include "base/highway.hpp"
#include "image/codec/deflate/byte_search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/codec/deflate/byte_search_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offstage::image::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using SearchedBytes = hn::CappedTag<std::uint8_t, 32>;
constexpr int searched_bytes = hn::MaxLanes(SearchedBytes());

/// A bit for each lane in which the two differ.
HWY_INLINE std::uint32_t differences(hn::Vec<SearchedBytes> a, hn::Vec<SearchedBytes> b) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(SearchedBytes(), a != b, bits.data());
  return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(bits));
}

}  // namespace

void find_nonzero(ByteView bytes, std::vector<int>& places) {
  const SearchedBytes d;
  const int size = static_cast<int>(bytes.size());
  int at = 0;
  for (; at + searched_bytes <= size; at += searched_bytes) {
    for (std::uint32_t bits = differences(hn::LoadU(d, &bytes[at]), hn::Zero(d)); bits != 0; bits &= bits - 1) {
      places.push_back(at + std::countr_zero(bits));
    }
  }
  for (; at < size; ++at) {
    if (bytes[at] != 0) places.push_back(at);
  }
}

int common_length(const std::uint8_t* a, const std::uint8_t* b, int max) {
  const SearchedBytes d;
  int length = 0;
  for (; length + searched_bytes <= max; length += searched_bytes) {
    const std::uint32_t bits = differences(hn::LoadU(d, a + length), hn::LoadU(d, b + length));
    if (bits != 0) return length + std::countr_zero(bits);
  }
  while (length < max && a[length] == b[length]) ++length;
  return length;
}

}  // namespace offstage::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offstage::image {

void find_nonzero(ByteView bytes, std::vector<int>& places, Simd simd) {
  OFFSTAGE_DISPATCH(simd, find_nonzero)(bytes, places);
}

int common_length(const std::uint8_t* a, const std::uint8_t* b, int max, Simd simd) {
  return OFFSTAGE_DISPATCH(simd, common_length)(a, b, max);
}

}  // namespace offstage::image
#endif

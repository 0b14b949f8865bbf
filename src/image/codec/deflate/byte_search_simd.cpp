#include <array>
#include <bit>

#include "base/highway.hpp"
#include "image/codec/deflate/byte_search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/codec/deflate/byte_search_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <algorithm>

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
  // Places are written a few at a time, wanted or not, which spares a branch for each.
  constexpr int at_once = 8;
  constexpr int stretch = 1024;
  std::array<int, stretch + at_once> found;
  int at = 0;
  while (at + searched_bytes <= size) {
    int* next = found.data();
    for (const int end = std::min(at + stretch, size); at + searched_bytes <= end; at += searched_bytes) {
      std::uint32_t bits = differences(hn::LoadU(d, &bytes[at]), hn::Zero(d));
      while (bits != 0) {
        const int count = std::min(std::popcount(bits), at_once);
        HWY_UNROLL(8)
        for (int i = 0; i < at_once; ++i, bits &= bits - 1) next[i] = at + std::countr_zero(bits);
        next += count;
      }
    }
    places.insert(places.end(), found.data(), next);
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

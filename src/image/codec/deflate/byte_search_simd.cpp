#include <algorithm>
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
  // Both loops write more than they keep, which spares branches that the CPU could not foresee.
  constexpr int at_once = 8;
  constexpr int word = 64;
  constexpr int stretch = 64 * word;
  constexpr std::uint64_t last_bit = std::uint64_t{1} << (word - 1);
  std::array<std::uint64_t, stretch / word> masks;
  std::array<int, stretch / word> starts;
  std::array<int, stretch + at_once> found;
  int at = 0;
  while (at + word <= size) {
    int kept = 0;
    for (const int end = std::min(at + stretch, size); at + word <= end; at += word) {
      std::uint64_t bits = 0;
      HWY_UNROLL(4)
      for (int i = 0; i < word; i += searched_bytes)
        bits |= std::uint64_t{differences(hn::LoadU(d, &bytes[at + i]), hn::Zero(d))} << i;
      masks[kept] = bits;
      starts[kept] = at;
      kept += bits != 0 ? 1 : 0;
    }
    int* next = found.data();
    for (int each = 0; each < kept; ++each) {
      std::uint64_t bits = masks[each];
      const int start = starts[each];
      int* const end = next + std::popcount(bits);
      for (; next < end; next += at_once) {
        HWY_UNROLL(8)
        for (int i = 0; i < at_once; ++i, bits &= bits - 1) next[i] = start + std::countr_zero(bits | last_bit);
      }
      next = end;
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

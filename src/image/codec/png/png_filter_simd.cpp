#include <algorithm>
#include <array>

#include "base/highway.hpp"
#include "image/codec/png/png_filter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/codec/png/png_filter_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offstage::image::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using RowBytes = hn::CappedTag<std::uint8_t, RowPair::margin>;
using ByteVector = hn::Vec<RowBytes>;
constexpr std::ptrdiff_t vector_bytes = hn::MaxLanes(RowBytes());

HWY_INLINE ByteVector byte_distance(ByteVector a, ByteVector b) { return hn::Max(a, b) - hn::Min(a, b); }

HWY_INLINE auto bytes_at_most(ByteVector a, ByteVector b) { return hn::Min(a, b) == a; }

template <PngFilter filter>
HWY_INLINE ByteVector predicted_bytes(ByteVector left, ByteVector above, ByteVector corner) {
  const RowBytes d;
  if constexpr (filter == PngFilter::none) return hn::Zero(d);
  if constexpr (filter == PngFilter::sub) return left;
  if constexpr (filter == PngFilter::up) return above;
  if constexpr (filter == PngFilter::average) return hn::AverageRound(left, above) - ((left ^ above) & hn::Set(d, 1));
  // The corner can win only when it lies between the others, and then its distance fits in a byte.
  const ByteVector to_left = byte_distance(above, corner);
  const ByteVector to_above = byte_distance(left, corner);
  const auto is_outside =
      hn::VecFromMask(d, bytes_at_most(corner, left)) == hn::VecFromMask(d, bytes_at_most(corner, above));
  const ByteVector to_corner = hn::VecFromMask(d, is_outside) | byte_distance(to_left, to_above);
  const ByteVector nearer = hn::IfThenElse(bytes_at_most(to_left, to_above), left, above);
  return hn::IfThenElse(bytes_at_most(hn::Min(to_left, to_above), to_corner), nearer, corner);
}

using PixelWords = hn::Full128<std::int16_t>;
using WordVector = hn::Vec<PixelWords>;

/// One pixel, a channel to a word. Each waits for the one to its left, so the chain from `left` is kept short.
template <PngFilter filter>
HWY_INLINE WordVector predicted_words(WordVector left, WordVector above, WordVector corner) {
  if constexpr (filter == PngFilter::sub) return left;
  if constexpr (filter == PngFilter::average) return hn::ShiftRight<1>(left + above);
  const WordVector pivot = corner * hn::Set(PixelWords(), 3) - above - left;
  const WordVector low = hn::Min(left, above);
  const WordVector high = hn::Max(left, above);
  // Both ends can win only if all three are equal. Masks are quicker here than blends.
  return corner ^ hn::IfThenZeroElse(high > pivot, low ^ corner) ^ hn::IfThenZeroElse(pivot > low, high ^ corner);
}

template <PngFilter filter>
void filter_with(const RowPair& rows, std::uint8_t* residues) {
  const RowBytes d;
  const std::uint8_t* const row = rows.current().data();
  const std::uint8_t* const above = rows.above().data();
  const std::ptrdiff_t size = std::ssize(rows.current());
  const int step = rows.pixel_bytes();
  std::array<std::uint8_t, vector_bytes> last;
  for (std::ptrdiff_t i = 0; i < size; i += vector_bytes) {
    const ByteVector own = hn::LoadU(d, row + i);
    const ByteVector left = hn::LoadU(d, row + i - step);
    const ByteVector up = hn::LoadU(d, above + i);
    const ByteVector corner = hn::LoadU(d, above + i - step);
    // Most of a card is as it was a row above, and there Paeth's guess is right.
    const bool repeats = filter == PngFilter::paeth && hn::AllTrue(d, ((own ^ up) | (left ^ corner)) == hn::Zero(d));
    std::uint8_t* const into = i + vector_bytes <= size ? residues + i : last.data();
    repeats ? hn::StoreU(hn::Zero(d), d, into) : hn::StoreU(own - predicted_bytes<filter>(left, up, corner), d, into);
  }
  std::copy_n(last.begin(), size % vector_bytes, residues + (size - size % vector_bytes));
}

/// Calls `rebuild(residues + i, i)` for each `step` of a row, with `reach` bytes there to be read.
template <std::ptrdiff_t reach, class Rebuild>
HWY_INLINE void for_each_step(const std::uint8_t* residues, std::ptrdiff_t size, std::ptrdiff_t step, Rebuild rebuild) {
  std::ptrdiff_t i = 0;
  for (; i + reach <= size; i += step) rebuild(residues + i, i);
  std::array<std::uint8_t, 2 * reach> padded{};
  std::copy(residues + i, residues + size, padded.begin());
  for (const std::ptrdiff_t start = i; i < size; i += step) rebuild(&padded[i - start], i);
}

template <PngFilter filter>
void unfilter_with(const std::uint8_t* residues, RowPair& rows) {
  std::uint8_t* const row = rows.current().data();
  const std::uint8_t* const above = rows.above().data();
  const std::ptrdiff_t size = std::ssize(rows.current());
  if constexpr (filter == PngFilter::none || filter == PngFilter::up) {
    for_each_step<vector_bytes>(residues, size, vector_bytes,
                                [=](const std::uint8_t* residue, std::ptrdiff_t i) HWY_ATTR {
                                  const RowBytes d;
                                  const ByteVector up = hn::LoadU(d, above + i);
                                  hn::StoreU(hn::LoadU(d, residue) + predicted_bytes<filter>(up, up, up), d, row + i);
                                });
  } else {
    const PixelWords d;
    const hn::Rebind<std::uint8_t, PixelWords> narrow;
    const hn::Repartition<std::uint8_t, PixelWords> wrapping;
    WordVector left = hn::Zero(d);
    WordVector corner = left;
    for_each_step<8>(residues, size, rows.pixel_bytes(), [&](const std::uint8_t* residue, std::ptrdiff_t i) HWY_ATTR {
      const WordVector up = hn::PromoteTo(d, hn::LoadU(narrow, above + i));
      const WordVector missed = hn::PromoteTo(d, hn::LoadU(narrow, residue));
      left = hn::BitCast(
          d, hn::BitCast(wrapping, missed) + hn::BitCast(wrapping, predicted_words<filter>(left, up, corner)));
      corner = up;
      hn::StoreU(hn::DemoteTo(narrow, left), narrow, row + i);
    });
  }
}

}  // namespace

void filter_row(PngFilter filter, const RowPair& rows, std::uint8_t* residues) {
  using enum PngFilter;
  static constexpr std::array loops{filter_with<none>, filter_with<sub>, filter_with<up>, filter_with<average>,
                                    filter_with<paeth>};
  loops[static_cast<std::size_t>(filter)](rows, residues);
}

void unfilter_row(PngFilter filter, const std::uint8_t* residues, RowPair& rows) {
  using enum PngFilter;
  static constexpr std::array loops{unfilter_with<none>, unfilter_with<sub>, unfilter_with<up>, unfilter_with<average>,
                                    unfilter_with<paeth>};
  loops[static_cast<std::size_t>(filter)](residues, rows);
}

}  // namespace offstage::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offstage::image {

void filter_row(PngFilter filter, const RowPair& rows, std::uint8_t* residues, Simd simd) {
  OFFSTAGE_DISPATCH(simd, filter_row)(filter, rows, residues);
}

void unfilter_row(PngFilter filter, const std::uint8_t* residues, RowPair& rows, Simd simd) {
  OFFSTAGE_DISPATCH(simd, unfilter_row)(filter, residues, rows);
}

}  // namespace offstage::image
#endif

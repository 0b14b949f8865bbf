#include <algorithm>
#include <array>

#include "base/highway.hpp"
#include "image/codec/png/png_filter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/codec/png/png_filter_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "image/codec/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace offstage::image::HWY_NAMESPACE {
namespace {

static_assert(vector_bytes <= RowPair::margin);

HWY_INLINE ByteVector byte_distance(ByteVector a, ByteVector b) { return hn::Max(a, b) - hn::Min(a, b); }

HWY_INLINE auto bytes_at_most(ByteVector a, ByteVector b) { return hn::Min(a, b) == a; }

HWY_INLINE ByteVector paeth_guess(ByteVector left, ByteVector above, ByteVector corner) {
  const RowBytes d;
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

/// It reads a vector of each row and the pixel before that, and writes a whole vector.
template <int channels>
HWY_INLINE void filter_vector(const Rgba8* row, const Rgba8* above, std::uint8_t* residues) {
  const RowBytes d;
  const ByteVector own = hn::LoadU(d, &row->red);
  const ByteVector left = hn::LoadU(d, &row[-1].red);
  const ByteVector up = hn::LoadU(d, &above->red);
  const ByteVector corner = hn::LoadU(d, &above[-1].red);
  // Most of a card is as it was a row above, and there Paeth's guess is right.
  if (hn::AllTrue(d, ((own ^ up) | (left ^ corner)) == hn::Zero(d))) return hn::StoreU(hn::Zero(d), d, residues);
  const ByteVector missed = own - paeth_guess(left, up, corner);
  hn::StoreU(channels == 3 ? without_alpha(missed) : missed, d, residues);
}

template <int channels>
void filter_with(std::span<const Rgba8> row, const Rgba8* above, std::uint8_t* residues) {
  const auto filter_copy = [&](std::size_t x) HWY_ATTR {
    const std::size_t before = x > 0 ? 1 : 0;
    const std::size_t count = std::min(vector_pixels, row.size() - x);
    std::array<Rgba8, 1 + vector_pixels> own{};
    std::array<Rgba8, 1 + vector_pixels> up{};
    std::array<std::uint8_t, vector_bytes> missed;
    std::copy_n(&row[x - before], before + count, &own[1 - before]);
    std::copy_n(&above[x - before], before + count, &up[1 - before]);
    filter_vector<channels>(&own[1], &up[1], missed.data());
    std::copy_n(missed.data(), channels * count, residues + channels * x);
  };
  filter_copy(0);
  std::size_t x = vector_pixels;
  for (; channels * x + vector_bytes <= channels * row.size(); x += vector_pixels)
    filter_vector<channels>(&row[x], above + x, residues + channels * x);
  for (; x < row.size(); x += vector_pixels) filter_copy(x);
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
  if constexpr (filter == PngFilter::none) {
    std::copy_n(residues, size, row);
  } else if constexpr (filter == PngFilter::up) {
    for_each_step<vector_bytes>(residues, size, vector_bytes,
                                [=](const std::uint8_t* residue, std::ptrdiff_t i) HWY_ATTR {
                                  const RowBytes d;
                                  hn::StoreU(hn::LoadU(d, residue) + hn::LoadU(d, above + i), d, row + i);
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

void filter_row(std::span<const Rgba8> row, const Rgba8* above, int channels, std::uint8_t* residues) {
  (channels == 3 ? filter_with<3> : filter_with<4>)(row, above, residues);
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

void filter_row(std::span<const Rgba8> row, const Rgba8* above, int channels, std::uint8_t* residues, Simd simd) {
  OFFSTAGE_DISPATCH(simd, filter_row)(row, above, channels, residues);
}

void unfilter_row(PngFilter filter, const std::uint8_t* residues, RowPair& rows, Simd simd) {
  OFFSTAGE_DISPATCH(simd, unfilter_row)(filter, residues, rows);
}

}  // namespace offstage::image
#endif

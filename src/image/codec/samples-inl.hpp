// Vectors of pixels and of samples. The guard is Highway's, which opens once for each target.
#if defined(OFFSTAGE_SAMPLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFSTAGE_SAMPLES_INL
#undef OFFSTAGE_SAMPLES_INL
#else
#define OFFSTAGE_SAMPLES_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace offstage::image::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using RowBytes = hn::CappedTag<std::uint8_t, 32>;
using ByteVector = hn::Vec<RowBytes>;
using RowPixels = hn::Repartition<std::uint32_t, RowBytes>;
constexpr std::ptrdiff_t vector_bytes = hn::MaxLanes(RowBytes());
constexpr std::size_t vector_pixels = vector_bytes / 4;

/// The first three quarters of the result are the pixels' red, green and blue.
HWY_INLINE ByteVector without_alpha(ByteVector pixels) {
  alignas(16) static constexpr std::array<std::uint8_t, 16> pack{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
  static constexpr std::array<std::int32_t, 8> join{0, 1, 2, vector_pixels > 4 ? 4 : 0, 5, 6};
  const RowBytes d;
  const auto packed = hn::BitCast(RowPixels(), hn::TableLookupBytes(pixels, hn::LoadDup128(d, pack.data())));
  return hn::BitCast(d, hn::TableLookupLanes(packed, hn::SetTableIndices(RowPixels(), join.data())));
}

}  // namespace offstage::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

// Pixels in vectors. span_painter_simd.cpp includes this once for each target.

HWY_BEFORE_NAMESPACE();
namespace offstage::render::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 8>;
using IntTag = hn::RebindToSigned<FloatTag>;
using PixelTag = hn::RebindToUnsigned<FloatTag>;
using HalfTag = hn::Repartition<std::uint16_t, FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Pixels = hn::Vec<PixelTag>;  ///< A lane holds a pixel's four bytes.
using Halves = hn::Vec<HalfTag>;

inline constexpr int lanes = static_cast<int>(hn::MaxLanes(FloatTag()));
/// Spans are worked on this many pixels at a time, each stage over all of them.
inline constexpr int chunk = 256;

template <class Lane>
using Chunk = std::array<Lane, chunk>;

HWY_INLINE Floats all(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Ints all_ints(int value) { return hn::Set(IntTag(), value); }
HWY_INLINE Halves all_halves(int value) { return hn::Set(HalfTag(), static_cast<std::uint16_t>(value)); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(FloatTag(), from); }
HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, FloatTag(), to); }
HWY_INLINE Ints load(const std::int32_t* from) { return hn::LoadU(IntTag(), from); }
HWY_INLINE void store(Ints values, std::int32_t* to) { hn::StoreU(values, IntTag(), to); }
HWY_INLINE Pixels load(const image::Rgba8* from) {
  return hn::BitCast(PixelTag(), hn::LoadU(hn::Repartition<std::uint8_t, PixelTag>(), &from->red));
}
HWY_INLINE void store(Pixels pixels, image::Rgba8* to) {
  const hn::Repartition<std::uint8_t, PixelTag> bytes;
  hn::StoreU(hn::BitCast(bytes, pixels), bytes, &to->red);
}
HWY_INLINE Pixels load_levels(const std::uint8_t* from) {
  return hn::PromoteTo(PixelTag(), hn::LoadU(hn::Rebind<std::uint8_t, PixelTag>(), from));
}

HWY_INLINE Floats clamped(Floats values, float low = 0, float high = 1) {
  return hn::Min(hn::Max(values, all(low)), all(high));
}
HWY_INLINE Floats mix(Floats from, Floats to, Floats share) { return from + (to - from) * share; }
HWY_INLINE Floats fraction_of(Floats values) { return values - hn::Floor(values); }
HWY_INLINE Floats as_floats(Ints values) { return hn::ConvertTo(FloatTag(), values); }

/// The nearest whole numbers, ties to even, to values that are within four million of zero.
HWY_INLINE Ints rounded(Floats values) {
  const Floats shifter = all(0x1.8p23F);
  return hn::BitCast(IntTag(), values + shifter) - hn::BitCast(IntTag(), shifter);
}

/// A Slope along one chunk.
class Line {
 public:
  Line(const Slope& slope, int x, int y) : start_(slope.at(x, y)), across_(slope.across()) {}
  /// From a column of the chunk.
  HWY_INLINE Floats operator[](int column) const {
    return all(start_) + (load(lane_numbers.data()) + all(static_cast<float>(column))) * all(across_);
  }

 private:
  float start_;
  float across_;
};

/// Pixels with sixteen bits for a channel.
struct Wide {
  Halves red_blue;
  Halves green_alpha;
};

HWY_INLINE Wide widened(Pixels pixels) {
  const Halves halves = hn::BitCast(HalfTag(), pixels);
  return {halves & all_halves(255), hn::ShiftRight<8>(halves)};
}

/// Of channels that are in 256ths of a level.
HWY_INLINE Pixels nearest_bytes(const Wide& wide) {
  const Halves half = all_halves(128);
  return hn::BitCast(PixelTag(),
                     hn::ShiftRight<8>(wide.red_blue + half) | ((wide.green_alpha + half) & all_halves(0xFF00)));
}

/// Each lane's number in both its halves.
template <class Numbers>
HWY_INLINE Halves twice(Numbers numbers) {
  return hn::BitCast(HalfTag(), numbers | hn::ShiftLeft<16>(numbers));
}

/// Pixels in floats from 0 to 1.
struct Colors {
  Floats red;
  Floats green;
  Floats blue;
  Floats alpha;
};

HWY_INLINE Colors all(const Float4& color) { return {all(color[0]), all(color[1]), all(color[2]), all(color[3])}; }
HWY_INLINE Colors operator+(const Colors& a, const Colors& b) {
  return {a.red + b.red, a.green + b.green, a.blue + b.blue, a.alpha + b.alpha};
}
HWY_INLINE Colors operator-(const Colors& a, const Colors& b) {
  return {a.red - b.red, a.green - b.green, a.blue - b.blue, a.alpha - b.alpha};
}
HWY_INLINE Colors operator*(const Colors& a, const Colors& b) {
  return {a.red * b.red, a.green * b.green, a.blue * b.blue, a.alpha * b.alpha};
}
HWY_INLINE Colors operator*(const Colors& a, Floats b) { return a * Colors{b, b, b, b}; }
HWY_INLINE Colors clamped(const Colors& a) {
  return {clamped(a.red), clamped(a.green), clamped(a.blue), clamped(a.alpha)};
}

HWY_INLINE Colors straight(const Colors& color) {
  const Floats alpha = hn::Max(color.alpha, all(1e-6F));
  return {color.red / alpha, color.green / alpha, color.blue / alpha, color.alpha};
}

HWY_INLINE Colors colors_of(Pixels pixels) {
  const auto channel = [](Pixels low)
                           HWY_ATTR { return as_floats(hn::BitCast(IntTag(), low) & all_ints(255)) * all(1.0F / 255); };
  return {channel(pixels), channel(hn::ShiftRight<8>(pixels)), channel(hn::ShiftRight<16>(pixels)),
          channel(hn::ShiftRight<24>(pixels))};
}

HWY_INLINE Pixels pixels_of(const Colors& colors) {
  const auto level = [](Floats channel) HWY_ATTR { return rounded(clamped(channel) * all(255)); };
  return hn::BitCast(PixelTag(), level(colors.red) | hn::ShiftLeft<8>(level(colors.green)) |
                                     hn::ShiftLeft<16>(level(colors.blue)) | hn::ShiftLeft<24>(level(colors.alpha)));
}

HWY_INLINE Colors load_colors(const image::Rgba8* from) { return colors_of(load(from)); }
HWY_INLINE void store_colors(const Colors& colors, image::Rgba8* to) { store(pixels_of(colors), to); }

HWY_INLINE Colors load_colors(const Float4* from) {
  Colors colors = all(Float4{});
  hn::LoadInterleaved4(FloatTag(), from->data(), colors.red, colors.green, colors.blue, colors.alpha);
  return colors;
}

HWY_INLINE void store_colors(const Colors& colors, Float4* to) {
  hn::StoreInterleaved4(colors.red, colors.green, colors.blue, colors.alpha, FloatTag(), to->data());
}

/// A chunk of Colors.
struct ColorChunk {
  std::array<Chunk<float>, 4> planes;

  HWY_INLINE Colors operator[](int column) const {
    return {load(&planes[0][column]), load(&planes[1][column]), load(&planes[2][column]), load(&planes[3][column])};
  }
  HWY_INLINE void set(int column, const Colors& colors) {
    store(colors.red, &planes[0][column]);
    store(colors.green, &planes[1][column]);
    store(colors.blue, &planes[2][column]);
    store(colors.alpha, &planes[3][column]);
  }
};

}  // namespace offstage::render::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

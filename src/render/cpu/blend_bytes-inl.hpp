// The usual blends, in whole numbers. span_painter_simd.cpp includes this once for each target.

HWY_BEFORE_NAMESPACE();
namespace offstage::render::cpu::HWY_NAMESPACE {

/// What hides the destination: the source's alpha, nothing, or the coverage.
enum class ByteBlend : std::uint8_t { normal, add, replace };

inline std::optional<ByteBlend> byte_blend_of(const draw::Blend& blend) {
  if (blend == draw::Blend::normal()) return ByteBlend::normal;
  if (blend == draw::Blend::add()) return ByteBlend::add;
  return blend == draw::Blend::replace() ? std::optional(ByteBlend::replace) : std::nullopt;
}

/// The source is multiplied by its tint and its coverage in sixteen bits, and rounded once.
class ByteBlender {
 public:
  ByteBlender(ByteBlend blend, const Float4& tint) : blend_(blend), is_tinted_(tint != no_tint) {
    const auto factor = [&](std::size_t i) {
      return static_cast<std::uint32_t>(std::clamp(tint[i], 0.0F, 1.0F) * 65'535);
    };
    red_blue_ = factor(0) | factor(2) << 16U;
    green_alpha_ = factor(1) | factor(3) << 16U;
  }

  /// Without a `source` it is white, and without `levels` each has `level`. Whole vectors of `pixels` are read and
  /// written, though only `count` change.
  template <bool has_source, bool has_levels>
  HWY_INLINE void blend(const image::Rgba8* source, const std::uint8_t* levels, std::uint8_t level, int count,
                        image::Rgba8* pixels) const {
    const Wide tint{hn::BitCast(HalfTag(), hn::Set(PixelTag(), red_blue_)),
                    hn::BitCast(HalfTag(), hn::Set(PixelTag(), green_alpha_))};
    const Halves by_alpha = all_halves(blend_ == ByteBlend::normal ? 255 : 0);
    const Halves by_coverage = all_halves(blend_ == ByteBlend::replace ? 255 : 0);
    const auto blended = [&](int i, Pixels coverage) HWY_ATTR {
      const Halves covered = twice(coverage);
      const Wide color =
          weighted<has_source>(has_source ? load(source + i) : coverage, tint, covered | hn::ShiftLeft<8>(covered));
      const Halves alpha = twice(hn::ShiftRight<16>(hn::BitCast(PixelTag(), color.green_alpha)));
      return over(color, load(pixels + i), all_halves(255) - ((alpha & by_alpha) | (covered & by_coverage)));
    };
    const auto coverage_at = [&](int i)
                                 HWY_ATTR { return has_levels ? load_levels(levels + i) : hn::Set(PixelTag(), level); };
    int i = 0;
    if (!has_levels && level == 255) {
      i = blend_whole<has_source>(source, tint, count, pixels);
    }
    for (; i + lanes <= count; i += lanes) store(blended(i, coverage_at(i)), pixels + i);
    if (i < count) store(blended(i, hn::IfThenElseZero(hn::FirstN(PixelTag(), count - i), coverage_at(i))), pixels + i);
  }

  HWY_INLINE void blend(const image::Rgba8* source, const std::uint8_t* levels, std::uint8_t level, int count,
                        image::Rgba8* pixels) const {
    levels != nullptr ? blend<true, true>(source, levels, level, count, pixels)
                      : blend<true, false>(source, levels, level, count, pixels);
  }

 private:
  /// In levels.
  template <bool has_source>
  static HWY_INLINE Wide weighted(Pixels source, const Wide& tint, Halves coverage) {
    const Halves halves = hn::BitCast(HalfTag(), source);
    const auto channel = [&](Halves own, Halves factor) HWY_ATTR {
      const Halves weight = hn::MulHigh(factor, coverage);
      return hn::ShiftRight<8>(hn::MulHigh(has_source ? own : all_halves(0xFF00), weight) + all_halves(130));
    };
    return {channel(hn::ShiftLeft<8>(halves), tint.red_blue), channel(halves & all_halves(0xFF00), tint.green_alpha)};
  }

  /// `color` plus `kept` 255ths of the destination.
  static HWY_INLINE Pixels over(const Wide& color, Pixels destination, Halves kept) {
    const Wide behind = widened(destination);
    const auto channel = [&](Halves own, Halves old)
                             HWY_ATTR { return own + hn::MulHigh(old * kept + all_halves(128), all_halves(257)); };
    const hn::RebindToSigned<HalfTag> d;
    const auto capped = [&](Halves sum)
                            HWY_ATTR { return hn::BitCast(HalfTag(), hn::Min(hn::BitCast(d, sum), hn::Set(d, 255))); };
    return hn::BitCast(PixelTag(), capped(channel(color.red_blue, behind.red_blue)) |
                                       hn::ShiftLeft<8>(capped(channel(color.green_alpha, behind.green_alpha))));
  }

  /// Gives the same bytes with less work, for as many pixels as it returns.
  template <bool has_source>
  HWY_INLINE int blend_whole(const image::Rgba8* source, const Wide& tint, int count, image::Rgba8* pixels) const {
    const int whole = count / lanes * lanes;
    if constexpr (!has_source) {
      const bool hides = blend_ == ByteBlend::replace || (blend_ == ByteBlend::normal && green_alpha_ >> 16U == 65'535);
      if (!hides) return 0;
      const Pixels none = hn::Zero(PixelTag());
      const Pixels color = over(weighted<false>(none, tint, all_halves(65'535)), none, all_halves(0));
      for (int i = 0; i < whole; i += lanes) store(color, pixels + i);
    } else {
      if (is_tinted_ || blend_ == ByteBlend::add) return 0;
      for (int i = 0; i < whole; i += lanes) {
        const Pixels own = load(source + i);
        const Pixels kept = hn::ShiftRight<24>(hn::Not(own));
        const bool hides = blend_ == ByteBlend::replace || hn::AllTrue(PixelTag(), kept == hn::Zero(PixelTag()));
        store(hides ? own : over(widened(own), load(pixels + i), twice(kept)), pixels + i);
      }
    }
    return whole;
  }

  ByteBlend blend_;
  bool is_tinted_;
  std::uint32_t red_blue_;  ///< The tint, as a lane of Wide holds it.
  std::uint32_t green_alpha_;
};

}  // namespace offstage::render::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// Every blend, in floats. span_painter_simd.cpp includes this once for each target.

HWY_BEFORE_NAMESPACE();
namespace offstage::render::cpu::HWY_NAMESPACE {

using draw::BlendMode;

HWY_INLINE Colors factor_of(const FactorWeights& weights, const Colors& source, const Colors& behind) {
  if (weights.saturates) {
    const Floats room = hn::Min(source.alpha, all(1) - behind.alpha);
    return {room, room, room, all(1)};
  }
  const Floats common =
      all(weights.constant) + all(weights.source_alpha) * source.alpha + all(weights.destination_alpha) * behind.alpha;
  return Colors{common, common, common, common} + source * all(weights.source) + behind * all(weights.destination);
}

HWY_INLINE Floats hard_light(Floats behind, Floats source) {
  const Floats doubled = source + source;
  return hn::IfThenElse(source <= all(0.5F), behind * doubled, all(1) - (all(1) - behind) * (all(2) - doubled));
}

/// CSS's B(Cb, Cs), for a mode that takes each straight channel by itself.
inline HWY_NOINLINE Floats mixed_channel(BlendMode mode, Floats behind, Floats source) {
  const Floats one = all(1);
  const Floats tiny = all(1e-6F);
  switch (mode) {
    case BlendMode::overlay: return hard_light(source, behind);
    case BlendMode::darken: return hn::Min(behind, source);
    case BlendMode::lighten: return hn::Max(behind, source);
    case BlendMode::color_dodge: return hn::Min(one, behind / hn::Max(one - source, tiny));
    case BlendMode::color_burn: return one - hn::Min(one, hn::Max(one - behind - tiny, all(0)) / hn::Max(source, tiny));
    case BlendMode::hard_light: return hard_light(behind, source);
    case BlendMode::soft_light: {
      const Floats lifted = hn::IfThenElse(behind <= all(0.25F),
                                           ((all(16) * behind - all(12)) * behind + all(4)) * behind, hn::Sqrt(behind));
      return behind +
             (source + source - one) * hn::IfThenElse(source <= all(0.5F), behind * (one - behind), lifted - behind);
    }
    case BlendMode::difference: return hn::Abs(behind - source);
    case BlendMode::exclusion: return behind + source - all(2) * behind * source;
    default: return behind * source;
  }
}

HWY_INLINE Floats luminosity_of(const Colors& color) {
  return all(0.3F) * color.red + all(0.59F) * color.green + all(0.11F) * color.blue;
}
HWY_INLINE Floats lowest_of(const Colors& color) { return hn::Min(color.red, hn::Min(color.green, color.blue)); }
HWY_INLINE Floats highest_of(const Colors& color) { return hn::Max(color.red, hn::Max(color.green, color.blue)); }
HWY_INLINE Colors grey(Floats level) { return {level, level, level, level}; }

inline HWY_NOINLINE Colors with_luminosity(const Colors& color, const Colors& like) {
  const Floats wanted = luminosity_of(like);
  const Colors chroma = color - grey(luminosity_of(color));
  const Floats below = wanted / hn::Max(all(0) - lowest_of(chroma), all(1e-6F));
  const Floats above = (all(1) - wanted) / hn::Max(highest_of(chroma), all(1e-6F));
  return grey(wanted) + chroma * hn::Min(all(1), hn::Min(below, above));
}

inline HWY_NOINLINE Colors with_saturation(const Colors& color, const Colors& like) {
  const Floats range = highest_of(color) - lowest_of(color);
  const Floats gain = (highest_of(like) - lowest_of(like)) / hn::Max(range, all(1e-6F));
  return (color - grey(lowest_of(color))) * hn::IfThenElseZero(range > all(1e-5F), gain);
}

HWY_INLINE Colors mixed_color(BlendMode mode, const Colors& behind, const Colors& source) {
  switch (mode) {
    case BlendMode::hue: return with_luminosity(with_saturation(source, behind), behind);
    case BlendMode::saturation: return with_luminosity(with_saturation(behind, source), behind);
    case BlendMode::color: return with_luminosity(source, behind);
    case BlendMode::luminosity: return with_luminosity(behind, source);
    default:
      return {mixed_channel(mode, behind.red, source.red), mixed_channel(mode, behind.green, source.green),
              mixed_channel(mode, behind.blue, source.blue), all(1)};
  }
}

HWY_INLINE Colors blended(const draw::Blend& blend, const FactorWeights& src, const FactorWeights& dst,
                          const Colors& source, const Colors& behind) {
  if (blend.mode == BlendMode::factors)
    return source * factor_of(src, source, behind) + behind * factor_of(dst, source, behind);
  if (blend.mode == BlendMode::max) {
    return {hn::Max(source.red, behind.red), hn::Max(source.green, behind.green), hn::Max(source.blue, behind.blue),
            hn::Max(source.alpha, behind.alpha)};
  }
  const Colors apart = source * (all(1) - behind.alpha) + behind * (all(1) - source.alpha);
  if (blend.mode == BlendMode::multiply) return apart + source * behind;
  Colors mixed = mixed_color(blend.mode, clamped(straight(behind)), clamped(straight(source)));
  mixed.alpha = all(1);
  return apart + mixed * (source.alpha * behind.alpha);
}

template <class Mask>
HWY_INLINE Colors chosen(Mask mask, const Colors& yes, const Colors& no) {
  return {hn::IfThenElse(mask, yes.red, no.red), hn::IfThenElse(mask, yes.green, no.green),
          hn::IfThenElse(mask, yes.blue, no.blue), hn::IfThenElse(mask, yes.alpha, no.alpha)};
}

/// Whole vectors of `pixels` are read and written. One whose coverage is 0 keeps its value, and one that is replaced
/// takes the source's, even where these are a buffer's numbers and not colours.
template <class Pixel>
HWY_NOINLINE void blend_floats(draw::Blend blend, const ColorChunk& source, const Chunk<float>& coverage, int count,
                               Pixel* pixels) {
  const FactorWeights src = weights_of(blend.src);
  const FactorWeights dst = weights_of(blend.dst);
  const bool mixes = blend.mode != BlendMode::factors && blend.mode != BlendMode::max;
  const bool overflows = can_overflow(blend);
  const bool replaces = blend == draw::Blend::replace();
  for (int i = 0; i < count; i += lanes) {
    const Colors behind = load_colors(pixels + i);
    const Floats covered = load(&coverage[i]);
    Colors result = blended(blend, src, dst, source[i], behind) * covered + behind * (all(1) - covered);
    if constexpr (std::is_same_v<Pixel, Float4>) {
      if (mixes) result = clamped(result);
      if (overflows) {
        result = {hn::Min(result.red, all(1)), hn::Min(result.green, all(1)), hn::Min(result.blue, all(1)),
                  hn::Min(result.alpha, all(1))};
      }
      if (replaces) result = chosen(covered == all(1), source[i], result);
      result = chosen(covered == all(0), behind, result);
    }
    store_colors(result, pixels + i);
  }
}

}  // namespace offstage::render::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

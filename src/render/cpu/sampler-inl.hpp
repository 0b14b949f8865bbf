// Looks texels up. span_painter_simd.cpp includes this once for each target.

HWY_BEFORE_NAMESPACE();
namespace offstage::render::cpu::HWY_NAMESPACE {

/// Where a chunk's pixels look, in texels from the corner of a region.
struct Places {
  Chunk<float> u;
  Chunk<float> v;
};

/// The two texels along one axis between which each lane looks.
struct Taps {
  Ints first;
  Ints second;
  Ints share;  ///< The second's, in 256ths.
};

/// A vector's worth of lookups between four texels.
struct Lookup {
  template <class Lane>
  using Lanes = std::array<Lane, lanes>;

  Lanes<std::int32_t> upper;  ///< The offset of the left texel in each row.
  Lanes<std::int32_t> lower;
  Lanes<std::int32_t> to_right;
  Lanes<std::int32_t> right_share;  ///< In 256ths, in both halves of a lane.
  Lanes<std::int32_t> lower_share;
  Lanes<std::int32_t> inside;  ///< In 65,535ths. Only where all beyond the region is transparent.
  bool are_pairs;              ///< Whether each right texel follows its left.
};

HWY_INLINE Pixels gather(const image::Rgba8* texels, Ints offsets) {
  return hn::GatherIndex(PixelTag(), reinterpret_cast<const std::uint32_t*>(texels), offsets);
}

/// Two neighbouring texels from each of a vector's worth of offsets. Plain loads are quicker than a gather.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_pairs(Tag d, const image::Rgba8* texels, const std::int32_t* offsets) {
  if constexpr (hn::MaxLanes(Tag()) == 2) {
    const hn::Repartition<std::uint8_t, Tag> bytes;
    return hn::BitCast(d, hn::LoadU(bytes, &texels[offsets[0]].red));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(d, load_pairs(half, texels, offsets + hn::MaxLanes(Tag()) / 4),
                       load_pairs(half, texels, offsets));
  }
}

/// The first of two steps of a linear lookup, in 256ths of a level.
HWY_INLINE Wide along_row(const image::Rgba8* texels, const std::int32_t* offsets, const Lookup& lookup) {
  Pixels left;
  Pixels right;
  if (lookup.are_pairs) {
    const Pixels low = load_pairs(PixelTag(), texels, offsets);
    const Pixels high = load_pairs(PixelTag(), texels, offsets + lanes / 2);
    left = hn::ConcatEven(PixelTag(), high, low);
    right = hn::ConcatOdd(PixelTag(), high, low);
  } else {
    left = gather(texels, load(offsets));
    right = gather(texels, load(offsets) + load(lookup.to_right.data()));
  }
  const Halves right_share = hn::BitCast(HalfTag(), load(lookup.right_share.data()));
  const Halves left_share = all_halves(256) - right_share;
  const Wide a = widened(left);
  const Wide b = widened(right);
  return {a.red_blue * left_share + b.red_blue * right_share, a.green_alpha * left_share + b.green_alpha * right_share};
}

/// The second step. The share is in 65,536ths.
HWY_INLINE Wide between(const Wide& upper, const Wide& lower, Halves lower_share) {
  const auto channel = [&](Halves from, Halves to)
                           HWY_ATTR { return from - hn::MulHigh(from, lower_share) + hn::MulHigh(to, lower_share); };
  return {channel(upper.red_blue, lower.red_blue), channel(upper.green_alpha, lower.green_alpha)};
}

class Sampler {
 public:
  explicit Sampler(const Sampled& source)
      : size_(source.region.size()),
        stride_(source.texture->size().width),
        wrap_(source.wrap),
        is_nearest_(source.filter == draw::Filter::nearest),
        spread_u_(static_cast<float>(source.spread.x)),
        spread_v_(static_cast<float>(source.spread.y)) {
    const MemoryTexture& texture = MemoryTexture::of(*source.texture);
    const std::ptrdiff_t corner = std::ptrdiff_t{source.region.y} * stride_ + source.region.x;
    if (texture.format() == Format::rgba8) bytes_ = texture.bytes().pixels().data() + corner;
    if (texture.format() == Format::rgba32f) floats_ = texture.floats().data() + corner;
  }

  bool holds_floats() const { return floats_ != nullptr; }

  /// The first of `count` texels from (x, y), or null if they are not all there or of that type.
  template <class Texel>
  const Texel* row(double x, double y, int count) const {
    if (x < 0 || y < 0 || x + count > size_.width || y >= size_.height) return nullptr;
    const Texel* const corner = std::get<const Texel*>(std::tuple(bytes_, floats_));
    return corner != nullptr ? corner + static_cast<std::ptrdiff_t>(y) * stride_ + static_cast<std::ptrdiff_t>(x)
                             : nullptr;
  }

  /// Only of bytes.
  HWY_NOINLINE void look_up(const Places& places, int count, image::Rgba8* out) const {
    Sampler self = *this;  // Which no store can change.
    const auto look_between = [&]() HWY_ATTR __attribute__((always_inline)) {
      // In one loop, each vector would wait for its own long chain of arithmetic and loads.
      std::array<Lookup, chunk / lanes> lookups;
      for (int i = 0; i < count; i += lanes) self.prepare(load(&places.u[i]), load(&places.v[i]), lookups[i / lanes]);
      for (int i = 0; i < count; i += lanes) store(nearest_bytes(self.linear(lookups[i / lanes])), out + i);
    };
    if (is_nearest_) {
      for (int i = 0; i < count; i += lanes) store(self.nearest(load(&places.u[i]), load(&places.v[i])), out + i);
    } else if (spread_u_ == 0 && spread_v_ == 0) {
      // The usual kind gets loops of its own, with no test of the wrap in them.
      // NOLINTNEXTLINE(bugprone-branch-clone,misc-redundant-expression)
      self.wrap_ == draw::Wrap::clamp ? look_between() : look_between();
    } else {
      for (int i = 0; i < count; i += lanes)
        store(nearest_bytes(self.spread(load(&places.u[i]), load(&places.v[i]))), out + i);
    }
  }

  HWY_NOINLINE void look_up(const Places& places, int count, ColorChunk& out) const {
    if (!holds_floats()) {
      Chunk<image::Rgba8> pixels;
      look_up(places, count, pixels.data());
      for (int i = 0; i < count; i += lanes) out.set(i, load_colors(&pixels[i]));
      return;
    }
    const int taps = spread_u_ == 0 && spread_v_ == 0 ? 1 : 4;
    for (int i = 0; i < count; i += lanes) {
      Colors sum = all(Float4{});
      for (int tap = 0; tap < taps; ++tap) {
        sum = sum + in_floats(load(&places.u[i]) + all(tap % 2 == 0 ? -spread_u_ : spread_u_),
                              load(&places.v[i]) + all(tap < 2 ? -spread_v_ : spread_v_));
      }
      out.set(i, sum * all(1.0F / static_cast<float>(taps)));
    }
  }

  /// Fills in a lookup as if it were in the first row, and returns its left texels.
  HWY_INLINE Ints prepare_columns(Floats u, Lookup& lookup) const {
    const Taps across = taps_at<true>(u, size_.width);
    store(across.first, lookup.upper.data());
    store(hn::BitCast(IntTag(), twice(across.share)), lookup.right_share.data());
    lookup.are_pairs =
        wrap_ == draw::Wrap::repeat ? hn::AllTrue(IntTag(), across.second > across.first) : size_.width > 1;
    if (!lookup.are_pairs) store(across.second - across.first, lookup.to_right.data());
    return across.first;
  }

  HWY_INLINE Taps rows_at(Floats v) const { return taps_at<false>(v, size_.height); }

 private:
  static constexpr int steps = 256;

  HWY_INLINE Floats wrapped(Floats place, int side) const {
    const auto length = static_cast<float>(side);
    if (wrap_ == draw::Wrap::repeat) return place - hn::Floor(place * all(1 / length)) * all(length);
    if (wrap_ != draw::Wrap::mirror) return place;
    return all(length) - hn::Abs(place - hn::Floor(place * all(0.5F / length)) * all(2 * length) - all(length));
  }

  /// In steps, from 0 to all of the side.
  HWY_INLINE Ints step_at(Floats place, int side) const {
    // A side is at most limits::side, so this is within what `rounded` takes, but for its very end.
    return hn::Min(
        hn::Max(rounded(clamped(wrapped(place, side), 0, static_cast<float>(side)) * all(steps)), all_ints(0)),
        all_ints(side * steps));
  }

  HWY_INLINE Ints nearest_at(Floats place, int side) const {
    // A lookup on the line between two texels takes the later one, in a mirrored tile too.
    if (wrap_ == draw::Wrap::mirror) place = hn::Floor(place + all(0.5F / steps)) + all(0.5F);
    const Ints texel = hn::ShiftRight<8>(step_at(place, side));
    return hn::IfThenElse(texel == all_ints(side), all_ints(wrap_ == draw::Wrap::repeat ? 0 : side - 1), texel);
  }

  /// With `as_pair`, the second follows the first wherever it can, and its share may be whole.
  template <bool as_pair>
  HWY_INLINE Taps taps_at(Floats place, int side) const {
    if (wrap_ == draw::Wrap::repeat) {
      Ints step = step_at(place, side) - all_ints(steps / 2);
      step = step + (hn::BroadcastSignBit(step) & all_ints(side * steps));
      const Ints first = hn::ShiftRight<8>(step);
      const Ints second = first + all_ints(1);
      return {first, hn::IfThenZeroElse(second == all_ints(side), second), step & all_ints(steps - 1)};
    }
    const Floats held = clamped(wrapped(place, side), 0.5F, static_cast<float>(side) - 0.5F);
    const Ints step = rounded(held * all(steps)) - all_ints(steps / 2);
    const Ints first =
        as_pair ? hn::Min(hn::ShiftRight<8>(step), all_ints(std::max(side - 2, 0))) : hn::ShiftRight<8>(step);
    return {first, hn::Min(first + all_ints(1), all_ints(side - 1)), step - hn::ShiftLeft<8>(first)};
  }

  /// How much of a lookup falls on the region, where all beyond is transparent.
  HWY_INLINE Floats share_inside(Floats u, Floats v) const {
    const auto along = [&](Floats place, int side) HWY_ATTR {
      const Floats length = all(static_cast<float>(side));
      if (!is_nearest_) return clamped(hn::Min(place, length - place) + all(0.5F));
      const Floats nudged = place + all(0.5F / steps);
      return hn::IfThenElseZero(hn::And(nudged >= all(0), nudged < length), all(1));
    };
    return along(u, size_.width) * along(v, size_.height);
  }

  HWY_INLINE Pixels nearest(Floats u, Floats v) const {
    const Pixels texels = gather(bytes_, nearest_at(v, size_.height) * all_ints(stride_) + nearest_at(u, size_.width));
    if (wrap_ != draw::Wrap::transparent) return texels;
    return hn::IfThenElseZero(hn::RebindMask(PixelTag(), share_inside(u, v) > all(0)), texels);
  }

  HWY_INLINE void prepare(Floats u, Floats v, Lookup& lookup) const {
    const Ints left = prepare_columns(u, lookup);
    const Taps down = rows_at(v);
    store(down.first * all_ints(stride_) + left, lookup.upper.data());
    store(down.second * all_ints(stride_) + left, lookup.lower.data());
    store(hn::BitCast(IntTag(), twice(down.share)), lookup.lower_share.data());
    if (wrap_ == draw::Wrap::transparent) store(rounded(share_inside(u, v) * all(65'535)), lookup.inside.data());
  }

  HWY_INLINE Wide linear(const Lookup& lookup) const {
    const Wide mixed =
        between(along_row(bytes_, lookup.upper.data(), lookup), along_row(bytes_, lookup.lower.data(), lookup),
                hn::ShiftLeft<8>(hn::BitCast(HalfTag(), load(lookup.lower_share.data()))));
    if (wrap_ != draw::Wrap::transparent) return mixed;
    const Halves inside = twice(load(lookup.inside.data()));
    return {hn::MulHigh(mixed.red_blue, inside), hn::MulHigh(mixed.green_alpha, inside)};
  }

  HWY_INLINE Wide spread(Floats u, Floats v) const {
    Wide sum{all_halves(2), all_halves(2)};
    std::array<Lookup, 4> lookups;
    for (std::size_t tap = 0; tap < lookups.size(); ++tap)
      prepare(u + all(tap % 2 == 0 ? -spread_u_ : spread_u_), v + all(tap < 2 ? -spread_v_ : spread_v_), lookups[tap]);
    for (const Lookup& lookup : lookups) {
      const Wide one = linear(lookup);
      sum = {sum.red_blue + hn::ShiftRight<2>(one.red_blue), sum.green_alpha + hn::ShiftRight<2>(one.green_alpha)};
    }
    return sum;
  }

  HWY_INLINE Colors float_texels(Ints x, Ints y) const {
    const Ints offsets = hn::ShiftLeft<2>(y * all_ints(stride_) + x);
    const auto channel = [&](int index)
                             HWY_ATTR { return hn::GatherIndex(FloatTag(), floats_->data() + index, offsets); };
    return {channel(0), channel(1), channel(2), channel(3)};
  }

  HWY_INLINE Colors in_floats(Floats u, Floats v) const {
    const Floats inside = wrap_ == draw::Wrap::transparent ? share_inside(u, v) : all(1);
    if (is_nearest_) return float_texels(nearest_at(u, size_.width), nearest_at(v, size_.height)) * inside;
    const Taps across = taps_at<false>(u, size_.width);
    const Taps down = taps_at<false>(v, size_.height);
    const auto mixed = [](const Colors& from, const Colors& to, Ints share)
                           HWY_ATTR { return from + (to - from) * (as_floats(share) * all(1.0F / steps)); };
    const Colors upper =
        mixed(float_texels(across.first, down.first), float_texels(across.second, down.first), across.share);
    const Colors lower =
        mixed(float_texels(across.first, down.second), float_texels(across.second, down.second), across.share);
    return mixed(upper, lower, down.share) * inside;
  }

  const image::Rgba8* bytes_ = nullptr;  ///< One of these is the region's corner.
  const Float4* floats_ = nullptr;
  PixelSize size_;
  int stride_;
  draw::Wrap wrap_;
  bool is_nearest_;
  float spread_u_;
  float spread_v_;
};

}  // namespace offstage::render::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

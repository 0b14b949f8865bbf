// Works out each kind of shade. span_painter_simd.cpp includes this once for each target.

HWY_BEFORE_NAMESPACE();
namespace offstage::render::cpu::HWY_NAMESPACE {

/// Up to a chunk of pixels in one row of the surface. Stages may work on to the end of the last vector.
struct Run {
  int x;
  int y;
  int count;

  int padded() const { return (count + lanes - 1) / lanes * lanes; }
};

/// sin(2π × turns), to within a millionth.
HWY_INLINE Floats sine_of_turns(Floats turns) {
  const Floats x = hn::Abs(fraction_of(turns - all(0.25F)) - all(0.5F)) - all(0.25F);
  const Floats square = x * x;
  return x * (all(6.283164F) + square * (all(-41.337142F) + square * (all(81.340769F) + square * all(-70.993433F))));
}

/// From +x towards +y, in turns from 0 to 1, to within a millionth.
HWY_INLINE Floats turns_of(Floats x, Floats y) {
  const Floats ratio = hn::Min(hn::Abs(x), hn::Abs(y)) / hn::Max(hn::Max(hn::Abs(x), hn::Abs(y)), all(1e-30F));
  const Floats square = ratio * ratio;
  Floats turns = all(-0.0117212F);
  for (const float term : {0.05265332F, -0.11643287F, 0.19354346F, -0.33262347F, 0.99997726F})
    turns = turns * square + all(term);
  turns = turns * ratio * all(0.15915494F);
  turns = hn::IfThenElse(hn::Abs(y) > hn::Abs(x), all(0.25F) - turns, turns);
  turns = hn::IfThenElse(x < all(0), all(0.5F) - turns, turns);
  return hn::IfThenElse(y < all(0), all(1) - turns, turns);
}

/// Gives `put` the column and the Colors of each vector.
template <class Put>
HWY_INLINE void shade_ramp(const Ramp& ramp, std::span<const RampSegment> segments, const Run& run, const Put& put) {
  using Gradient = draw::Gradient;
  const Gradient::Kind kind = ramp.gradient->kind;
  const Gradient::Spread spread = ramp.gradient->spread;
  const Line xs(Slope::x_of(ramp.to_unit), run.x, run.y);
  const Line ys(Slope::y_of(ramp.to_unit), run.x, run.y);
  RampSegment segment = segments[segments.size() / 2];
  for (int i = 0; i < run.count; i += lanes) {
    Floats place = xs[i];
    if (kind == Gradient::Kind::radial) place = hn::Sqrt(place * place + ys[i] * ys[i]);
    if (kind == Gradient::Kind::conic) place = turns_of(place, ys[i]);
    place = clamped(place + all(Ramp::nudge), -1e7F, 1e7F);
    if (spread == Gradient::Spread::repeat) place = fraction_of(place);
    if (spread == Gradient::Spread::mirror) place = all(1) - hn::Abs(fraction_of(place * all(0.5F)) * all(2) - all(1));

    const auto lanes_inside = [&]() HWY_ATTR { return hn::And(place >= all(segment.start), place < all(segment.end)); };
    const auto colors_inside = [&]() HWY_ATTR {
      return all(segment.color) + all(segment.slope) * (place - all(segment.origin));
    };
    Colors colors = colors_inside();
    // Mostly, all lanes lie between the same two stops as the last vector's did.
    for (auto done = lanes_inside(); !hn::AllTrue(FloatTag(), done); done = hn::Or(done, lanes_inside())) {
      std::array<float, lanes> places;
      store(place, places.data());
      const float missed = places[hn::FindFirstTrue(FloatTag(), hn::Not(done))];
      segment = *std::ranges::upper_bound(segments, missed, {}, &RampSegment::end);
      const Colors more = colors_inside();
      colors = {hn::IfThenElse(done, colors.red, more.red), hn::IfThenElse(done, colors.green, more.green),
                hn::IfThenElse(done, colors.blue, more.blue), hn::IfThenElse(done, colors.alpha, more.alpha)};
    }
    put(i, colors);
  }
}

/// They go into `places` from `first`.
HWY_INLINE void find_places(const Affine& to_texels, const Run& run, Places& places, int first = 0) {
  const Line us(Slope::x_of(to_texels), run.x, run.y);
  const Line vs(Slope::y_of(to_texels), run.x, run.y);
  for (int i = 0; i < run.count; i += lanes) {
    store(us[i], &places.u[first + i]);
    store(vs[i], &places.v[first + i]);
  }
}

inline HWY_NOINLINE void find_places(const Warped& warped, const Run& run, Places& places, ColorChunk& spare) {
  const Line xs(Slope::x_of(warped.to_box), run.x, run.y);
  const Line ys(Slope::y_of(warped.to_box), run.x, run.y);
  const auto own_u = [&](int i)
                         HWY_ATTR { return clamped(xs[i], narrowed(warped.margin.x), narrowed(1 - warped.margin.x)); };
  const auto own_v = [&](int i)
                         HWY_ATTR { return clamped(ys[i], narrowed(warped.margin.y), narrowed(1 - warped.margin.y)); };
  const auto times = [](double factor, Floats values) HWY_ATTR { return all(narrowed(factor)) * values; };
  if (warped.map) {
    for (int i = 0; i < run.count; i += lanes) {
      store(times(warped.map->size().width, own_u(i)), &places.u[i]);
      store(times(warped.map->size().height, own_v(i)), &places.v[i]);
    }
    Sampler({.texture = warped.map, .region = PixelRect::of(warped.map->size())}).look_up(places, run.count, spare);
  }
  const auto& [x_axis, y_axis, origin] = warped.uv;
  for (int i = 0; i < run.count; i += lanes) {
    Floats u = times(x_axis.x, own_u(i)) + times(y_axis.x, own_v(i)) + all(narrowed(origin.x));
    Floats v = times(x_axis.y, own_u(i)) + times(y_axis.y, own_v(i)) + all(narrowed(origin.y));
    if (warped.swing != Vec2{}) {
      const Floats wave = sine_of_turns(times(warped.cycles.x, own_u(i)) + times(warped.cycles.y, own_v(i)) +
                                        all(narrowed(warped.phase)));
      u = u + times(warped.swing.x, wave);
      v = v + times(warped.swing.y, wave);
    }
    if (warped.map) {
      const Colors push = straight(spare[i]);
      u = u + times(warped.amount.x, push.red - all(0.5F));
      v = v + times(warped.amount.y, push.green - all(0.5F));
    }
    store(times(warped.source.region.width, u), &places.u[i]);
    store(times(warped.source.region.height, v), &places.v[i]);
  }
}

/// Gives one command's colours, a run at a time.
class Shader {
 public:
  Shader(const Shade& shade, std::span<const RampSegment> segments) : shade_(shade), segments_(segments) {
    std::visit(Overloaded{
                   [&](const Solid& solid) { tint_ = solid.color; },
                   [](const Ramp&) {},
                   [&](const Sampled& source) { show(source); },
                   [&](const Gouraud& gouraud) { gouraud.source ? show(*gouraud.source) : void(); },
                   [&](const auto& other) { show(other.source); },
               },
               shade);
  }

  /// What the result of `bytes` is still to be multiplied by.
  Float4 tint_of_bytes() const { return std::holds_alternative<Solid>(shade_) || looks_up_bytes() ? tint_ : no_tint; }

  /// Not for a solid shade, whose bytes are all white. The result is `out`, or the texture's own row.
  HWY_INLINE const image::Rgba8* bytes(const Run& run, Chunk<image::Rgba8>& out) {
    if (looks_up_bytes()) {
      if (const auto* const own = texels_of<image::Rgba8>(run)) return own;
      find_own_places(run);
      sampler_->look_up(places_, run.count, out.data());
    } else if (const auto* ramp = std::get_if<Ramp>(&shade_)) {
      const bool is_even = ramp->gradient->kind == draw::Gradient::Kind::linear && ramp->to_unit.x_axis.x == 0;
      const Run own{run.x, run.y, is_even ? 1 : run.count};
      shade_ramp(*ramp, segments_, own, [&](int i, const Colors& colors) HWY_ATTR { store_colors(colors, &out[i]); });
      for (int i = own.padded(); i < run.count; i += lanes) store(load(out.data()), &out[i]);
    } else {
      const ColorChunk& unrounded = colors(run);
      for (int i = 0; i < run.count; i += lanes) store_colors(unrounded[i], &out[i]);
    }
    return out.data();
  }

  HWY_NOINLINE ColorChunk& colors(const Run& run) {
    if (const auto* ramp = std::get_if<Ramp>(&shade_)) {
      shade_ramp(*ramp, segments_, run, [&](int i, const Colors& colors) HWY_ATTR { colors_.set(i, colors); });
    } else if (const auto* projected = std::get_if<Projected>(&shade_)) {
      project(*projected, run);
    } else {
      sample(run);
      if (const auto* gouraud = std::get_if<Gouraud>(&shade_)) mix_corners(*gouraud, run);
      if (const auto* recolored = std::get_if<Recolored>(&shade_)) recolor(recolored->matrix, run);
    }
    return colors_;
  }

 private:
  void show(const Sampled& source) {
    source_ = &source;
    sampler_.emplace(source);
    tint_ = source.tint;
    const auto& [x_axis, y_axis, origin] = source.to_texels;
    is_shift_ = !std::holds_alternative<Warped>(shade_) && x_axis == Vec2{1, 0} && y_axis == Vec2{0, 1} &&
                origin == Vec2{std::floor(origin.x), std::floor(origin.y)};
  }

  bool looks_up_bytes() const {
    return (std::holds_alternative<Sampled>(shade_) || std::holds_alternative<Warped>(shade_)) &&
           !sampler_->holds_floats();
  }

  /// Null unless each pixel shows just its own texel.
  template <class Texel>
  HWY_INLINE const Texel* texels_of(const Run& run) const {
    const Vec2& shift = source_->to_texels.origin;
    return is_shift_ ? sampler_->row<Texel>(run.x + shift.x, run.y + shift.y, run.padded()) : nullptr;
  }

  HWY_INLINE void find_own_places(const Run& run) {
    const auto* const warped = std::get_if<Warped>(&shade_);
    warped != nullptr ? find_places(*warped, run, places_, colors_) : find_places(source_->to_texels, run, places_);
  }

  /// The source, or white, times the tint.
  HWY_INLINE void sample(const Run& run) {
    const Colors tint = all(tint_);
    if (source_ == nullptr) {
      for (int i = 0; i < run.count; i += lanes) colors_.set(i, tint);
    } else if (const auto* const bytes = texels_of<image::Rgba8>(run)) {
      for (int i = 0; i < run.count; i += lanes) colors_.set(i, load_colors(bytes + i) * tint);
    } else if (const auto* const floats = texels_of<Float4>(run)) {
      for (int i = 0; i < run.count; i += lanes) colors_.set(i, load_colors(floats + i) * tint);
    } else {
      find_own_places(run);
      sampler_->look_up(places_, run.count, colors_);
      for (int i = 0; i < run.count; i += lanes) colors_.set(i, colors_[i] * tint);
    }
  }

  HWY_INLINE void mix_corners(const Gouraud& gouraud, const Run& run) {
    const Line second(Slope::x_of(gouraud.to_weights), run.x, run.y);
    const Line third(Slope::y_of(gouraud.to_weights), run.x, run.y);
    const Colors first = all(gouraud.colors[0]);
    const Colors to_second = all(gouraud.colors[1]) - first;
    const Colors to_third = all(gouraud.colors[2]) - first;
    for (int i = 0; i < run.count; i += lanes) {
      colors_.set(i, colors_[i] * clamped(first + to_second * second[i] + to_third * third[i]));
    }
  }

  HWY_INLINE void recolor(const draw::ColorMatrix& matrix, const Run& run) {
    std::array<Float4, 5> columns;
    for (std::size_t i = 0; i < matrix.rows.size(); ++i) columns[i % 5][i / 5] = narrowed(matrix.rows[i]);
    for (int i = 0; i < run.count; i += lanes) {
      const Colors from = straight(colors_[i]);
      const Colors to = clamped(all(columns[0]) * from.red + all(columns[1]) * from.green +
                                all(columns[2]) * from.blue + all(columns[3]) * from.alpha + all(columns[4]));
      colors_.set(i, {to.red * to.alpha, to.green * to.alpha, to.blue * to.alpha, to.alpha});
    }
  }

  HWY_NOINLINE void project(const Projected& projected, const Run& run) {
    const int taps = projected.taps;
    for (int i = 0; i < run.count; i += lanes) colors_.set(i, all(Float4{}));
    ColorChunk seen;
    for (int tap = 0; tap < taps * taps; ++tap) {
      const int tap_row = tap / taps;
      const Vec2 shift = Vec2{tap % taps + 0.5, tap_row + 0.5} / taps - Vec2{0.5, 0.5};
      const auto line = [&](std::size_t row) {
        const Homography& map = projected.to_texels;
        return Line({{map.rows[row][0], map.rows[row][1]}, map.row_times(row, shift)}, run.x, run.y);
      };
      const std::array lines{line(0), line(1), line(2)};
      for (int i = 0; i < run.count; i += lanes) {
        const auto is_in_front = lines[2][i] > all(1e-9F);
        const Floats depth = hn::Max(lines[2][i], all(1e-9F));
        store(hn::IfThenElse(is_in_front, lines[0][i] / depth, all(-1)), &places_.u[i]);
        store(lines[1][i] / depth, &places_.v[i]);
      }
      sampler_->look_up(places_, run.count, seen);
      for (int i = 0; i < run.count; i += lanes)
        colors_.set(i, colors_[i] + seen[i] * all(1.0F / static_cast<float>(taps * taps)));
    }
  }

  const Shade& shade_;
  std::span<const RampSegment> segments_;
  const Sampled* source_ = nullptr;
  std::optional<Sampler> sampler_;
  Float4 tint_ = no_tint;
  bool is_shift_ = false;
  Places places_;
  ColorChunk colors_;
};

}  // namespace offstage::render::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// Looks texels up for a picture that is not turned. span_painter_simd.cpp includes this once for each target.

HWY_BEFORE_NAMESPACE();
namespace offstage::render::cpu::HWY_NAMESPACE {

/// Works on one chunk of columns, row after row. Each column looks at the same texels in every row, and a row of
/// texels that has been filtered along its length serves the next row of pixels too.
class UprightSampler {
 public:
  static bool suits(const Sampled& source) {
    const auto& [x_axis, y_axis, origin] = source.to_texels;
    return x_axis.y == 0 && y_axis.x == 0 && source.filter == draw::Filter::linear &&
           source.wrap != draw::Wrap::transparent && source.texture->format() == Format::rgba8;
  }

  /// For `count` columns from `x`.
  UprightSampler(const Sampled& source, int x, int count)
      : source_(source), sampler_(source), x_(x), count_(count), spreads_(source.spread != Vec2{}) {
    const Line us(Slope::x_of(source.to_texels), x, 0);
    const Floats spread = all(static_cast<float>(source.spread.x));
    for (int i = 0; i < count; i += lanes) {
      sampler_.prepare_columns(us[i] - spread, columns_[0][i / lanes]);
      if (spreads_) sampler_.prepare_columns(us[i] + spread, columns_[1][i / lanes]);
    }
  }

  HWY_INLINE void look_up(const Run& run, image::Rgba8* out) {
    const float v = Slope::y_of(source_.to_texels).at(0, run.y);
    const auto spread = static_cast<float>(source_.spread.y);
    ++turn_;
    const Between first = between_rows(v - spread);
    const int start = run.x - x_;
    if (!spreads_) {
      for (int i = 0; i < run.count; i += lanes) store(nearest_bytes(first[start + i]), out + i);
      return;
    }
    const Between second = between_rows(v + spread);
    for (int i = 0; i < run.count; i += lanes) store(nearest_bytes(mean(first[start + i], second[start + i])), out + i);
  }

 private:
  /// A row of texels, filtered along its length, in 256ths of a level.
  struct Row {
    int texel_row = -1;
    int turn = 0;  ///< In which it was last used.
    std::array<std::uint16_t, 2 * (chunk + lanes)> red_blue;
    std::array<std::uint16_t, 2 * (chunk + lanes)> green_alpha;

    HWY_INLINE Wide operator[](std::ptrdiff_t i) const {
      return {hn::LoadU(HalfTag(), &red_blue[2 * i]), hn::LoadU(HalfTag(), &green_alpha[2 * i])};
    }
    HWY_INLINE void set(std::ptrdiff_t i, const Wide& wide) {
      hn::StoreU(wide.red_blue, HalfTag(), &red_blue[2 * i]);
      hn::StoreU(wide.green_alpha, HalfTag(), &green_alpha[2 * i]);
    }
  };

  struct Between {
    const Row* upper;
    const Row* lower;
    Halves lower_share;

    HWY_INLINE Wide operator[](int i) const { return between((*upper)[i], (*lower)[i], lower_share); }
  };

  static HWY_INLINE Wide mean(const Wide& a, const Wide& b) {
    return {hn::AverageRound(a.red_blue, b.red_blue), hn::AverageRound(a.green_alpha, b.green_alpha)};
  }

  HWY_INLINE Between between_rows(float v) {
    const Taps down = sampler_.rows_at(all(v));
    return {&row(hn::GetLane(down.first)), &row(hn::GetLane(down.second)), hn::ShiftLeft<8>(twice(down.share))};
  }

  HWY_NOINLINE const Row& row(int texel_row) {
    Row* found = std::ranges::find(rows_, texel_row, &Row::texel_row);
    if (found == rows_.end()) {
      found = std::ranges::min_element(rows_, {}, &Row::turn);
      found->texel_row = texel_row;
      const image::Rgba8* const texels = sampler_.row<image::Rgba8>(0, texel_row, 0);
      const auto along = [&](const Lookup& lookup) HWY_ATTR { return along_row(texels, lookup.upper.data(), lookup); };
      int i = 0;
      for (; i < count_; i += lanes) {
        const Wide first = along(columns_[0][i / lanes]);
        found->set(i, spreads_ ? mean(first, along(columns_[1][i / lanes])) : first);
      }
      found->set(i, {all_halves(0), all_halves(0)});  // A run's last vector may reach this far.
    }
    found->turn = turn_;
    return *found;
  }

  const Sampled& source_;
  Sampler sampler_;
  int x_;
  int count_;
  bool spreads_;
  int turn_ = 0;
  std::array<std::array<Lookup, chunk / lanes>, 2> columns_;
  std::array<Row, 4> rows_;
};

}  // namespace offstage::render::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

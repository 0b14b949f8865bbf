#include "image/stamp.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "image/avx2.hpp"

// Places among texels are in 256ths of one. Colours on their way are in 256ths of a level, and shares in 65,536ths.
namespace offstage::image {
namespace {

using Channels = std::array<std::uint8_t, 4>;

constexpr int steps = 256;
constexpr float whole_share = 65535;

/// A value that changes evenly over the stamp's area.
struct Slope {
  double first = 0;  ///< At the first pixel's centre.
  double down = 0;
  float across = 0;
  float run = 0;  ///< The pixels in which it changes by one.

  Slope() = default;
  Slope(Vec2 rate, double at_origin, const PixelRect& area)
      : first(dot(rate, {area.x + 0.5, area.y + 0.5}) + at_origin),
        down(rate.y),
        across(narrowed(rate.x)),
        run(across != 0 ? 1 / across : 0) {}

  float row_start(int row) const { return narrowed(first + down * row); }
  static float narrowed(double value) { return static_cast<float>(std::clamp(value, -1e15, 1e15)); }
};

/// A stamp in the numbers that its loops use.
struct Press {
  explicit Press(const Stamp& stamp)
      : texels(&stamp.picture->row(stamp.region.y)[stamp.region.x]),
        stride(stamp.picture->width()),
        size(stamp.region.size()),
        last_u(static_cast<float>((size.width - 1) * steps)),
        last_v(static_cast<float>((size.height - 1) * steps)),
        place_bits(stamp.nearest ? -steps : -1),
        spread_u(static_cast<float>(stamp.spread.x * steps)),
        spread_v(static_cast<float>(stamp.spread.y * steps)),
        spreads(stamp.spread != Vec2{}),
        hiding(stamp.adds ? 0 : 255),
        edged(stamp.edges.has_value()) {
    // Places are rounded down. Half a step makes that the nearest, and keeps a tie between two texels off the noise.
    const double shift = stamp.nearest ? 0.5 : 0.5 - steps / 2.0;
    const auto& [x_axis, y_axis, origin] = stamp.to_texels;
    u = {Vec2{x_axis.x, y_axis.x} * steps, origin.x * steps + shift, stamp.area};
    v = {Vec2{x_axis.y, y_axis.y} * steps, origin.y * steps + shift, stamp.area};
    for (std::size_t i = 0; i < 4; ++i) {
      tint[i] = static_cast<int>(std::clamp(stamp.tint[i], 0.0F, 1.0F) * whole_share);
      if (stamp.edges) edges[i] = {(*stamp.edges)[i].normal, (*stamp.edges)[i].offset + 0.5, stamp.area};
    }
    const Vec2 first = stamp.to_texels.point(stamp.area.rect().origin());
    const Rect shown = Rect::of(first, stamp.area.size().vec());
    const bool on_texels = first == Vec2{std::floor(first.x), std::floor(first.y)} &&
                           intersection(shown, PixelRect::of(size).rect()) == shown;
    if (on_texels && x_axis == Vec2{1, 0} && y_axis == Vec2{0, 1} && !spreads && !edged) {
      verbatim = texels + static_cast<std::ptrdiff_t>(first.y) * stride + static_cast<std::ptrdiff_t>(first.x);
    }
  }

  const Rgba8* texels;
  int stride;
  PixelSize size;
  float last_u;
  float last_v;
  int place_bits;
  float spread_u;
  float spread_v;
  bool spreads;
  int hiding;  ///< The bits of the source's alpha that hide what is there.
  bool edged;
  Slope u;
  Slope v;
  std::array<Slope, 4> edges;
  std::array<int, 4> tint{};
  const Rgba8* verbatim = nullptr;  ///< The first pixel's texel, if each pixel shows just its own.
};

/// Pixels of one row. Rows and columns count from the corner of the stamp's area.
struct Run {
  Run(const Press& press, int row, int first, int last) : begin(first), end(last) {
    u = press.u.row_start(row);
    v = press.v.row_start(row);
    if (!press.edged) return;
    auto left = static_cast<float>(begin);
    auto right = static_cast<float>(end);
    for (std::size_t i = 0; i < 4; ++i) {
      edges[i] = press.edges[i].row_start(row);
      // Where an edge nearly follows the row, floats cannot tell where it crosses.
      const float across = press.edges[i].across;
      if (across > 1e-2F) left = std::max(left, -edges[i] * press.edges[i].run);
      if (across < -1e-2F) right = std::min(right, 1 - edges[i] * press.edges[i].run);
    }
    begin = static_cast<int>(std::min(left, static_cast<float>(last)));
    end = static_cast<int>(std::max(right, static_cast<float>(first)));
  }

  int begin;
  int end;
  float u;
  float v;
  std::array<float, 4> edges{};
};

int share_of(int value, int share) { return static_cast<int>(static_cast<unsigned>(value) * share >> 16); }

std::array<int, 4> look_up(const Press& press, float u, float v) {
  const int across = static_cast<int>(std::clamp(u, 0.0F, press.last_u)) & press.place_bits;
  const int down = static_cast<int>(std::clamp(v, 0.0F, press.last_v)) & press.place_bits;
  const auto along_row = [&](int y, std::size_t channel) {
    const Rgba8* row = press.texels + std::ptrdiff_t{std::min(y, press.size.height - 1)} * press.stride;
    const int left = std::bit_cast<Channels>(row[across / steps])[channel];
    const int right = std::bit_cast<Channels>(row[std::min(across / steps + 1, press.size.width - 1)])[channel];
    return left * steps + (right - left) * (across % steps);
  };
  const int lower_share = down % steps * steps;
  std::array<int, 4> color;
  for (std::size_t i = 0; i < 4; ++i) {
    const int upper = along_row(down / steps, i);
    color[i] = upper - share_of(upper, lower_share) + share_of(along_row(down / steps + 1, i), lower_share);
  }
  return color;
}

std::array<int, 4> sample(const Press& press, float u, float v) {
  if (!press.spreads) return look_up(press, u, v);
  const auto mean = [](std::array<int, 4> a, const std::array<int, 4>& b) {
    for (std::size_t i = 0; i < 4; ++i) a[i] = (a[i] + b[i] + 1) / 2;
    return a;
  };
  const auto pair = [&](float row) {
    return mean(look_up(press, u - press.spread_u, row), look_up(press, u + press.spread_u, row));
  };
  return mean(pair(v - press.spread_v), pair(v + press.spread_v));
}

/// `pixels` start at the run's first.
void press_portable(const Press& press, const Run& run, Rgba8* pixels) {
  for (int column = run.begin; column < run.end; ++column, ++pixels) {
    const auto x = static_cast<float>(column);
    const auto edge = [&](std::size_t i) { return run.edges[i] + x * press.edges[i].across; };
    const auto ramp = [&](std::size_t i) { return std::clamp(std::min(edge(i), edge(i + 2)), 0.0F, 1.0F); };
    const int covered = static_cast<int>((press.edged ? ramp(0) * ramp(1) : 1) * whole_share);
    std::array<int, 4> color = sample(press, run.u + x * press.u.across, run.v + x * press.v.across);
    for (std::size_t i = 0; i < 4; ++i) color[i] = (share_of(color[i], share_of(press.tint[i], covered)) + 129) / steps;
    const int kept = 255 - (color[3] & press.hiding);
    auto result = std::bit_cast<Channels>(*pixels);
    for (std::size_t i = 0; i < 4; ++i) {
      result[i] = static_cast<std::uint8_t>(std::min(255, color[i] + share_of(result[i] * kept + 128, 257)));
    }
    *pixels = std::bit_cast<Rgba8>(result);
  }
}

#ifdef __x86_64__

/// Eight pixels in sixteen bits a channel.
struct Wide {
  __m256i red_blue;
  __m256i green_alpha;
};

[[gnu::target("avx2")]] inline Wide widened(__m256i pixels) {
  return {_mm256_and_si256(pixels, _mm256_set1_epi16(255)), _mm256_srli_epi16(pixels, 8)};
}

/// Each 32-bit number in both its halves.
[[gnu::target("avx2")]] inline __m256i twice(__m256i numbers) {
  return _mm256_or_si256(numbers, _mm256_slli_epi32(numbers, 16));
}

[[gnu::target("avx2")]] inline __m256 clamped(__m256 values, float max) {
  return _mm256_min_ps(_mm256_max_ps(values, _mm256_setzero_ps()), _mm256_set1_ps(max));
}

[[gnu::target("avx2")]] inline __m256 along(float start, __m256 x, const Slope& slope) {
  return _mm256_add_ps(_mm256_set1_ps(start), _mm256_mul_ps(x, _mm256_set1_ps(slope.across)));
}

[[gnu::target("avx2")]] inline __m128 two_pairs(const Rgba8* first, const Rgba8* second) {
  return _mm_loadh_pi(_mm_castsi128_ps(_mm_loadu_si64(first)), reinterpret_cast<const __m64*>(second));
}

/// Mixes the texel at each offset with the next. Plain loads are as quick as a gather, and on many CPUs quicker.
[[gnu::target("avx2"), gnu::always_inline]] inline Wide mix_pairs(const Rgba8* texels, __m256i offsets,
                                                                  __m256i right_share) {
  alignas(32) std::array<std::uint32_t, 8> at;
  avx2::store(at.data(), offsets);
  asm("" : "+m"(at));  // Otherwise the compiler picks each out of the vector, which is slower.
  const __m256 a =
      _mm256_setr_m128(two_pairs(texels + at[0], texels + at[1]), two_pairs(texels + at[4], texels + at[5]));
  const __m256 b =
      _mm256_setr_m128(two_pairs(texels + at[2], texels + at[3]), two_pairs(texels + at[6], texels + at[7]));
  const Wide left = widened(_mm256_castps_si256(_mm256_shuffle_ps(a, b, 0x88)));
  const Wide right = widened(_mm256_castps_si256(_mm256_shuffle_ps(a, b, 0xDD)));
  const __m256i left_share = _mm256_sub_epi16(_mm256_set1_epi16(steps), right_share);
  return {
      _mm256_add_epi16(_mm256_mullo_epi16(left.red_blue, left_share), _mm256_mullo_epi16(right.red_blue, right_share)),
      _mm256_add_epi16(_mm256_mullo_epi16(left.green_alpha, left_share),
                       _mm256_mullo_epi16(right.green_alpha, right_share))};
}

[[gnu::target("avx2")]] inline __m256i mix_rows(__m256i upper, __m256i lower, __m256i lower_share) {
  return _mm256_add_epi16(_mm256_sub_epi16(upper, _mm256_mulhi_epu16(upper, lower_share)),
                          _mm256_mulhi_epu16(lower, lower_share));
}

/// The region is at least two texels wide.
[[gnu::target("avx2"), gnu::always_inline]] inline Wide look_up(const Press& press, __m256 u, __m256 v) {
  const __m256i bits = _mm256_set1_epi32(press.place_bits);
  const __m256i across = _mm256_and_si256(_mm256_cvttps_epi32(clamped(u, press.last_u)), bits);
  const __m256i down = _mm256_and_si256(_mm256_cvttps_epi32(clamped(v, press.last_v)), bits);
  const __m256i x = _mm256_min_epi32(_mm256_srli_epi32(across, 8), _mm256_set1_epi32(press.size.width - 2));
  const __m256i y = _mm256_srli_epi32(down, 8);
  const __m256i right_share = twice(_mm256_sub_epi32(across, _mm256_slli_epi32(x, 8)));
  const __m256i lower_share = _mm256_slli_epi16(twice(_mm256_and_si256(down, _mm256_set1_epi32(255))), 8);
  const __m256i stride = _mm256_set1_epi32(press.stride);
  const __m256i offsets = _mm256_add_epi32(_mm256_mullo_epi32(y, stride), x);
  const __m256i to_lower = _mm256_and_si256(stride, _mm256_cmpgt_epi32(_mm256_set1_epi32(press.size.height - 1), y));
  const Wide upper = mix_pairs(press.texels, offsets, right_share);
  const Wide lower = mix_pairs(press.texels, _mm256_add_epi32(offsets, to_lower), right_share);
  return {mix_rows(upper.red_blue, lower.red_blue, lower_share),
          mix_rows(upper.green_alpha, lower.green_alpha, lower_share)};
}

[[gnu::target("avx2")]] inline Wide mean(const Wide& a, const Wide& b) {
  return {_mm256_avg_epu16(a.red_blue, b.red_blue), _mm256_avg_epu16(a.green_alpha, b.green_alpha)};
}

[[gnu::target("avx2"), gnu::always_inline]] inline Wide sample(const Press& press, __m256 u, __m256 v) {
  if (!press.spreads) return look_up(press, u, v);
  const __m256 left = _mm256_sub_ps(u, _mm256_set1_ps(press.spread_u));
  const __m256 right = _mm256_add_ps(u, _mm256_set1_ps(press.spread_u));
  const __m256 top = _mm256_sub_ps(v, _mm256_set1_ps(press.spread_v));
  const __m256 bottom = _mm256_add_ps(v, _mm256_set1_ps(press.spread_v));
  return mean(mean(look_up(press, left, top), look_up(press, right, top)),
              mean(look_up(press, left, bottom), look_up(press, right, bottom)));
}

[[gnu::target("avx2")]] inline __m256 ramp(const Press& press, const Run& run, __m256 x, std::size_t side) {
  return clamped(
      _mm256_min_ps(along(run.edges[side], x, press.edges[side]), along(run.edges[side + 2], x, press.edges[side + 2])),
      1);
}

[[gnu::target("avx2")]] inline __m256i levels(__m256i colors, __m256i tint, __m256i covered) {
  const __m256i scaled = _mm256_mulhi_epu16(colors, _mm256_mulhi_epu16(tint, covered));
  return _mm256_srli_epi16(_mm256_add_epi16(scaled, _mm256_set1_epi16(129)), 8);
}

[[gnu::target("avx2")]] inline __m256i times_255ths(__m256i values, __m256i kept) {
  return _mm256_mulhi_epu16(_mm256_add_epi16(_mm256_mullo_epi16(values, kept), _mm256_set1_epi16(128)),
                            _mm256_set1_epi16(257));
}

[[gnu::target("avx2")]] inline __m256i narrowed(const Wide& pixels) {
  return _mm256_or_si256(pixels.red_blue, _mm256_slli_epi16(pixels.green_alpha, 8));
}

[[gnu::target("avx2")]] inline __m256i blended(const Press& press, const Wide& color, __m256i covered, __m256i under) {
  const auto pair = [&](std::size_t low) { return press.tint[low] | press.tint[low + 2] << 16; };
  const Wide source{levels(color.red_blue, _mm256_set1_epi32(pair(0)), covered),
                    levels(color.green_alpha, _mm256_set1_epi32(pair(1)), covered)};
  const __m256i hidden = _mm256_and_si256(_mm256_srli_epi32(source.green_alpha, 16), _mm256_set1_epi32(press.hiding));
  const __m256i kept = _mm256_sub_epi16(_mm256_set1_epi16(255), twice(hidden));
  const Wide there = widened(under);
  return _mm256_adds_epu8(narrowed(source),
                          narrowed({times_255ths(there.red_blue, kept), times_255ths(there.green_alpha, kept)}));
}

/// Goes eight pixels at a time, and so may rewrite some past the run's end as they are: `pixels` has `room` for that.
[[gnu::target("avx2")]] void press_avx2(const Press& press, const Run& run, int row, Rgba8* pixels,
                                        std::ptrdiff_t room) {
  int column = run.begin;
  if (press.verbatim != nullptr) {
    for (const Rgba8* texels = press.verbatim + std::ptrdiff_t{row} * press.stride; column + 8 <= run.end;
         column += 8, pixels += 8, room -= 8) {
      const Wide own = widened(avx2::load(texels + column));
      const Wide color{_mm256_slli_epi16(own.red_blue, 8), _mm256_slli_epi16(own.green_alpha, 8)};
      avx2::store(pixels, blended(press, color, _mm256_set1_epi16(-1), avx2::load(pixels)));
    }
  }
  for (; column < run.end && room >= 8; column += 8, pixels += 8, room -= 8) {
    const __m256i columns = _mm256_add_epi32(_mm256_set1_epi32(column), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    const __m256 x = _mm256_cvtepi32_ps(columns);
    __m256i covered = _mm256_cmpgt_epi32(_mm256_set1_epi32(run.end), columns);
    if (press.edged) {
      const __m256 share = _mm256_mul_ps(ramp(press, run, x, 0), ramp(press, run, x, 1));
      covered =
          _mm256_and_si256(covered, twice(_mm256_cvttps_epi32(_mm256_mul_ps(share, _mm256_set1_ps(whole_share)))));
    }
    const Wide color = sample(press, along(run.u, x, press.u), along(run.v, x, press.v));
    avx2::store(pixels, blended(press, color, covered, avx2::load(pixels)));
  }
  if (column >= run.end) return;
  Run rest = run;
  rest.begin = column;
  press_portable(press, rest, pixels);
}

#endif

}  // namespace

void apply_stamp(const Stamp& stamp, const PixelRect& part, Bitmap& pixels, const PixelRect& window,
                 [[maybe_unused]] Simd simd) {
  const PixelRect& area = stamp.area;
  const int first = std::max(area.x, part.x) - area.x;
  const int last = std::min(area.right(), part.right()) - area.x;
  if (first >= last) return;
  const Press press(stamp);
  for (int y = std::max(area.y, part.y); y < std::min(area.bottom(), part.bottom()); ++y) {
    const Run run(press, y - area.y, first, last);
    if (run.begin >= run.end) continue;
    Rgba8* const start = &pixels.row(y - window.y)[area.x + run.begin - window.x];
#ifdef __x86_64__
    if (simd == Simd::avx2 && press.size.width > 1) {
      press_avx2(press, run, y - area.y, start, std::to_address(pixels.pixels().end()) - start);
      continue;
    }
#endif
    press_portable(press, run, start);
  }
}

}  // namespace offstage::image

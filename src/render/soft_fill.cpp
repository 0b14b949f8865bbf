#include "render/soft_fill.hpp"
#include "image/avx2.hpp"

#include <cmath>
#include <cstring>

#include "image/alpha.hpp"
#include "render/pixels.hpp"
#include "render/stamper.hpp"

namespace offstage::render {
namespace {

constexpr Features gradients = feature::two_stops | feature::many_stops | feature::radial;

/// Mixes two colours by each share.
template <class Share>
void mix_into(Planes& colors, int begin, int end, const Float4& from, const Float4& to, const Share& share_at) {
  const Float4 first = from;
  const Float4 step{to[0] - from[0], to[1] - from[1], to[2] - from[2], to[3] - from[3]};
#pragma omp simd
  for (int i = begin; i < end; ++i) {
    const float share = share_at(i);
    colors[0][i] = first[0] + step[0] * share;
    colors[1][i] = first[1] + step[1] * share;
    colors[2][i] = first[2] + step[2] * share;
    colors[3][i] = first[3] + step[3] * share;
  }
}

}  // namespace

bool SoftFill::can_take(const Fill& fill) {
  if (fill.corners != nullptr) return false;
  return (fill.features & ~gradients) == 0 ||
         ((fill.features & ~(feature::spread | feature::color_matrix)) == feature::picture && Stamper::can_show(fill));
}

void SoftFill::take(const Fill& fill, const PixelRect& area) {
  fill_ = &fill;
  if (fill.features == 0) {
    const int count = in_whole_lanes(std::min(area.width, longest_run));
    for (std::size_t i = 0; i < colors_.size(); ++i) std::fill_n(colors_[i].begin(), count, fill.color[i]);
  } else if ((fill.features & feature::picture) != 0) {
    stamp_ = Stamper::stamp_of(fill, area);
    stamp_.tint = {1, 1, 1, 1};
  }
}

const Planes& SoftFill::colors(int x, int y, int count) {
  const Features features = fill_->features;
  if (features == 0) return colors_;
  image::with_simd(simd_, [&] {
    const int padded = in_whole_lanes(count);
    if ((features & gradients) != 0) find_places(x, y, padded);
    if ((features & feature::two_stops) != 0) mix_two_stops(padded);
    if ((features & feature::many_stops) != 0) mix_many_stops(padded);
    if ((features & feature::picture) != 0) sample(x, y, count);
    if ((features & feature::color_matrix) != 0) recolor(padded);
  });
  return colors_;
}

void SoftFill::find_places(int x, int y, int count) {
  const Float2 first = narrowed(fill_->to_uv.point({x + 0.5, y + 0.5}));
  const Float2 step = narrowed(fill_->to_uv.x_axis);
  if ((fill_->features & feature::radial) == 0) {
#pragma omp simd
    for (int i = 0; i < count; ++i) places_[i] = first[0] + static_cast<float>(i) * step[0];
    return;
  }
#pragma omp simd
  for (int i = 0; i < count; ++i) {
    const float u = first[0] + static_cast<float>(i) * step[0];
    const float v = first[1] + static_cast<float>(i) * step[1];
    places_[i] = std::sqrt(u * u + v * v);
  }
}

void SoftFill::mix_two_stops(int count) {
  const auto share_at = [this, scale = fill_->spread[0], offset = fill_->spread[1]](int i) {
    return in_unit(places_[i] * scale + offset);
  };
  mix_into(colors_, 0, count, fill_->color, fill_->region, share_at);
}

/// Goes by the stretches of pixels that lie between the same two stops.
void SoftFill::mix_many_stops(int count) {
  const std::span<const Float4> stops = fill_->stops.first(fill_->stops.size() / 2);
  const std::span<const Float4> offsets = fill_->stops.last(stops.size());
  const auto tinted = [&](std::size_t stop) {
    Float4 color = stops[stop];
    for (std::size_t i = 0; i < color.size(); ++i) color[i] *= fill_->color[i];
    return color;
  };
  for (int begin = 0, end = 0; begin < count; begin = end) {
    const auto passed = static_cast<std::size_t>(
        std::ranges::upper_bound(offsets, places_[begin], {}, [](const Float4& offset) { return offset[0]; }) -
        offsets.begin());
    const std::size_t before = std::max<std::size_t>(passed, 1) - 1;
    const std::size_t after = std::min(passed, stops.size() - 1);
    const float from = passed > 0 ? offsets[before][0] : -HUGE_VALF;
    const float to = passed < stops.size() ? offsets[after][0] : HUGE_VALF;
    for (end = begin + 1; end < count && places_[end] >= from && places_[end] < to;) ++end;
    const auto share_at = [this, start = offsets[before][0], scale = 1 / max(to - from, 1e-20F)](int i) {
      return in_unit((places_[i] - start) * scale);
    };
    mix_into(colors_, begin, end, tinted(before), tinted(after), share_at);
  }
}

void SoftFill::sample(int x, int y, int count) {
  const PixelRect run{x, y, count, 1};
  const int padded = in_whole_lanes(count);
  const PixelRect own = fill_->verbatim ? moved(run, fill_->verbatim->shift) : PixelRect{};
  const image::Rgba8* texels = nullptr;
  if (!own.empty() && holds(fill_->verbatim->texels, own)) {
    texels = &stamp_.picture->row(own.y)[own.x];
  } else {
    sampled_.reshape({padded, 1});
    image::flood(sampled_.pixels(), {});
    image::apply_stamp(stamp_, run, sampled_, {x, y, padded, 1}, simd_);
    texels = sampled_.pixels().data();
  }
  std::memcpy(texels_.data(), texels, static_cast<std::size_t>(count) * sizeof *texels);
  const Float4 tint = fill_->color;
#pragma omp simd
  for (int i = 0; i < padded; ++i) {
    colors_[0][i] = unpacked(texels_[i], 0) * tint[0];
    colors_[1][i] = unpacked(texels_[i], 1) * tint[1];
    colors_[2][i] = unpacked(texels_[i], 2) * tint[2];
    colors_[3][i] = unpacked(texels_[i], 3) * tint[3];
  }
}

void SoftFill::recolor(int count) {
  const std::array<Float4, 5> columns = fill_->shading.values;
#pragma omp simd
  for (int i = 0; i < count; ++i) {
    const float alpha = colors_[3][i];
    const float gain = 1 / max(alpha, 1e-6F);
    const float red = colors_[0][i] * gain;
    const float green = colors_[1][i] * gain;
    const float blue = colors_[2][i] * gain;
    const auto result = [&](std::size_t row) {
      return in_unit(columns[0][row] * red + columns[1][row] * green + columns[2][row] * blue +
                     columns[3][row] * alpha + columns[4][row]);
    };
    const float new_alpha = result(3);
    colors_[0][i] = result(0) * new_alpha;
    colors_[1][i] = result(1) * new_alpha;
    colors_[2][i] = result(2) * new_alpha;
    colors_[3][i] = new_alpha;
  }
}

}  // namespace offstage::render

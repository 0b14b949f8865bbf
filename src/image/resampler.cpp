#include "image/resampler.hpp"

#include <algorithm>
#include <memory>

namespace offstage::image {
namespace {

/// Clipping alpha alone would brighten the colour along a transparent edge.
void scale_back_overshoot(float* row, int width) {
  for (int x = 0; x < width; ++x, row += 4) {
    if (row[3] < 255.25F) continue;
    const float scale = 255 / row[3];
    for (int c = 0; c < 4; ++c) row[c] *= scale;
  }
}

}  // namespace

void Resampler::Ring::reset(int width, int rows) {
  // Rows start on cache lines, and each has at least one pixel to spare.
  constexpr std::size_t line_floats = 16;
  stride_ = (static_cast<std::size_t>(width) * 4 / line_floats + 1) * line_floats;
  rows_ = rows;
  values_.resize(std::max(values_.size(), stride_ * rows + line_floats));
  void* start = values_.data();
  std::size_t space = values_.size() * sizeof(float);
  first_ = static_cast<float*>(std::align(line_floats * sizeof(float), 0, start, space));
  // A band may reach past the last row, and what it reads there must stay finite.
  std::fill_n(first_, stride_ * rows, 0.0F);
}

void Resampler::make_band(const SeparableFilter& filter, const Bitmap& source, const PixelRect& region, int top) {
  for (int y = top; y < std::min(top + band_rows, filter.down.first.outputs()); ++y) {
    const Weights::Run run = filter.down.first[y];
    sum_pixel_rows(&source.row(region.y + run.first)[region.x], source.width(), run.weights,
                   {summed_.row(y), static_cast<std::size_t>(region.width) * 4}, simd_);
  }
  const AxisFilter& across = filter.across;
  if (across.second.outputs() == 0) {
    filter_band(summed_.band(top), across.first, ready_.band(top), simd_);
  } else {
    filter_band(summed_.band(top), across.first, halfway_.band(top), simd_);
    filter_band(halfway_.band(top), across.second, ready_.band(top), simd_);
  }
}

void Resampler::apply(const SeparableFilter& filter, const Bitmap& source, const PixelRect& region, Bitmap& target) {
  const Weights& last = filter.down.second;
  summed_.reset(region.width, band_rows);
  if (filter.across.second.outputs() > 0) halfway_.reset(filter.across.first.outputs(), band_rows);
  ready_.reset(target.width(), last.longest_run() + band_rows);

  constexpr float whole = 1;
  int rows_made = 0;
  for (int y = 0; y < target.height(); ++y) {
    const Weights::Run run = last.outputs() > 0 ? last[y] : Weights::Run{y, {&whole, 1}};
    for (; rows_made < run.end(); rows_made += band_rows) {
      make_band(filter, source, region, rows_made);
      if (!filter.overshoots) continue;
      for (float* row : ready_.band(rows_made)) scale_back_overshoot(row, target.width());
    }
    taps_.clear();
    for (int tap = run.first; tap < run.end(); ++tap) taps_.push_back(ready_.row(tap));
    sum_float_rows(taps_.data(), run.weights, target.row(y), simd_);
  }
}

}  // namespace offstage::image

#include "image/resize.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "base/math.hpp"
#include "image/resampler.hpp"

namespace offstage::image {
namespace {

constexpr double lanczos_lobes = 3;

double lanczos_at(double distance) {
  const double angle = std::numbers::pi * distance;
  if (std::abs(angle) < 1e-6) return 1;
  return lanczos_lobes * math::sin(angle) * math::sin(angle / lanczos_lobes) / (angle * angle);
}

/// Input `i` covers from i to i + 1, and the outputs together cover `length` from `start`. What would fall outside the
/// inputs is left out.
void make_resize_weights(Weights& weights, int inputs, double start, double length, int outputs, Kernel kernel) {
  if (inputs == outputs && length == inputs) {
    weights.make_identity(inputs);
    return;
  }
  const double step = length / outputs;
  const auto inside = [&](double index) { return static_cast<int>(std::clamp(index, 0.0, inputs - 1.0)); };
  for (int output = 0; output < outputs; ++output) {
    if (kernel == Kernel::area) {
      const double from = start + output * step;
      const double to = start + (output + 1) * step;
      weights.add_normalized(inside(std::floor(from)), inside(std::ceil(to) - 1),
                             [&](double i) { return std::min(i + 1, to) - std::max(i, from); });
    } else {
      const double center = start + (output + 0.5) * step - 0.5;
      const double lobe = std::max(step, 1.0);
      const double reach = lanczos_lobes * lobe;
      weights.add_normalized(inside(std::ceil(center - reach)), inside(std::floor(center + reach)),
                             [&](double i) { return lanczos_at((i - center) / lobe); });
    }
  }
}

/// `window` is measured from the region's corner.
Bitmap resampled(const Bitmap& source, const PixelRect& region, const Rect& window, PixelSize size, Kernel kernel,
                 ThreadPool* pool, Simd simd) {
  SeparableFilter filter;
  make_resize_weights(filter.across.first, region.width, window.left, window.width(), size.width, kernel);
  make_resize_weights(filter.down.first, region.height, window.top, window.height(), size.height, kernel);
  filter.overshoots = kernel == Kernel::lanczos;
  Bitmap result(size);
  const PixelRows<const Rgba8> from{&source.row(region.y)[region.x], static_cast<std::size_t>(source.width()),
                                    region.size()};
  Resampler(simd).apply<Rgba8>(filter, from, {result.pixels().data(), static_cast<std::size_t>(size.width), size},
                               pool);
  return result;
}

}  // namespace

Bitmap resize(const Bitmap& source, const PixelRect& region, PixelSize size, Kernel kernel, ThreadPool* pool,
              Simd simd) {
  if (region.empty() || size.empty() || region.x < 0 || region.y < 0 || region.right() > source.width() ||
      region.bottom() > source.height()) {
    throw std::invalid_argument("resize needs a region inside its source, and a size");
  }
  return resampled(source, region, PixelRect::of(region.size()).rect(), size, kernel, pool, simd);
}

Bitmap resize_window(const Bitmap& source, const Rect& window, PixelSize size, ThreadPool* pool) {
  const PixelRect whole = PixelRect::of(source.size());
  if (size.empty() || pixels_touched(window, whole).empty()) {
    throw std::invalid_argument("resize needs a window on its source, and a size");
  }
  const Vec2 reach{lanczos_lobes * std::max(window.width() / size.width, 1.0),
                   lanczos_lobes * std::max(window.height() / size.height, 1.0)};
  const PixelRect region = pixels_touched(window.grown(reach), whole);
  const Rect corner = region.rect();
  return resampled(source, region, window.moved({-corner.left, -corner.top}), size, Kernel::lanczos, pool, best_simd());
}

}  // namespace offstage::image

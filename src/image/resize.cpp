#include "image/resize.hpp"

#include <algorithm>
#include <array>
#include <bit>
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
  if (inputs == outputs && start == 0 && length == inputs) {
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

}  // namespace

Digest Level::key(const Digest& picture) const {
  const auto pair = [](int a, int b) { return static_cast<std::uint64_t>(a) << 32U | static_cast<std::uint32_t>(b); };
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  // A Hasher would take longer, and this is asked for each sprite.
  const std::array words{picture.low,
                         picture.high,
                         pair(region.x, region.y),
                         pair(region.width, region.height),
                         bits(window.left),
                         bits(window.top),
                         bits(window.right),
                         bits(window.bottom),
                         pair(size.width, size.height),
                         static_cast<std::uint64_t>(kernel)};
  return Digest::of(raw_bytes(words));
}

Bitmap resize(const Bitmap& source, const Level& level, ThreadPool* pool, Simd simd) {
  const auto [allowed, window, size, kernel] = level;
  if (size.empty() || allowed.x < 0 || allowed.y < 0 || allowed.right() > source.width() ||
      allowed.bottom() > source.height() || pixels_touched(window, allowed).empty()) {
    throw std::invalid_argument("resize needs a window on a region inside its source, and a size");
  }
  const double lobes = kernel == Kernel::lanczos ? lanczos_lobes : 0;
  const Vec2 reach{lobes * std::max(window.width() / size.width, 1.0),
                   lobes * std::max(window.height() / size.height, 1.0)};
  const PixelRect region = pixels_touched(window.grown(reach), allowed);

  SeparableFilter filter;
  make_resize_weights(filter.across.first, region.width, window.left - region.x, window.width(), size.width, kernel);
  make_resize_weights(filter.down.first, region.height, window.top - region.y, window.height(), size.height, kernel);
  filter.overshoots = kernel == Kernel::lanczos;
  Bitmap result(size);
  const PixelRows<const Rgba8> from{&source.row(region.y)[region.x], static_cast<std::size_t>(source.width()),
                                    region.size()};
  Resampler(simd).apply<Rgba8>(filter, from, {result.pixels().data(), static_cast<std::size_t>(size.width), size},
                               pool);
  return result;
}

}  // namespace offstage::image

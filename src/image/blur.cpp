#include "image/blur.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <numbers>
#include <utility>

#include "base/math.hpp"
#include "image/resampler.hpp"

// A Gaussian is two narrower Gaussians in a row, and the result of the first is smooth enough to be kept only on a
// coarse grid. So a wide blur shrinks through one and enlarges through the other, and each takes about five weights
// for a pixel whatever the sigma. The grid runs past the bitmap's sides, which keeps either kind of edge exact.
namespace offstage::image {
namespace {

/// Below this sigma no neighbour counts.
constexpr double min_sigma = 0.2;
/// Below this sigma one Gaussian at full size is cheaper.
constexpr double min_coarse_sigma = 1.6;
/// Past this sigma the result no longer changes.
constexpr double max_sigma = 1e8;

/// Both are in sigmas.
struct Precision {
  double grid_step;
  double reach;  ///< Where a Gaussian is cut.

  friend bool operator==(const Precision&, const Precision&) = default;
};

/// Aliasing stays under a fifth of a level. Floats are held closer, as a shader may magnify their errors.
template <class Pixel>
constexpr Precision precision_for = std::same_as<Pixel, Rgba8> ? Precision{0.85, 3.2} : Precision{0.65, 4.2};

/// A Gaussian sampled at whole numbers, from `first` to `last`.
class SampledGaussian {
 public:
  SampledGaussian(double center, double sigma, double reach)
      : center_(center),
        sigma_(sigma),
        first_(static_cast<int>(std::ceil(center - reach))),
        last_(static_cast<int>(std::floor(center + reach))) {}

  int first() const { return first_; }
  int last() const { return last_; }

  /// A function that gives the samples from `index`, one at each call. Their ratios form a geometric series.
  auto samples_from(int index) const {
    const double distance = index - center_;
    const double rate = -0.5 / (sigma_ * sigma_);
    return [value = math::exp(rate * distance * distance), ratio = math::exp(rate * (2 * distance + 1)),
            decay = math::exp(2 * rate)]() mutable {
      return std::exchange(value, value * std::exchange(ratio, ratio * decay));
    };
  }

  double sum(int from, int to) const {
    if (from > to) return 0;
    // From here the integral is as good as the sum, which could be of millions.
    if (sigma_ > 8) {
      const auto integral = [&](double end) { return math::erf((end - center_) / (sigma_ * std::numbers::sqrt2)); };
      return (integral(to + 0.5) - integral(from - 0.5)) * sigma_ * std::sqrt(std::numbers::pi / 2);
    }
    double total = 0;
    auto next = samples_from(from);
    for (int i = from; i <= to; ++i) total += next();
    return total;
  }

 private:
  double center_;
  double sigma_;
  int first_;
  int last_;
};

/// Adds an output that sees `size` pixels through `gaussian`, with the edge's rule for what lies outside them.
void add_gaussian(Weights& weights, const SampledGaussian& gaussian, int size, BlurEdge edge) {
  const int first = std::clamp(gaussian.first(), 0, size - 1);
  const int last = std::clamp(gaussian.last(), 0, size - 1);
  auto next = gaussian.samples_from(std::max(first, gaussian.first()));
  const auto own = [&](int i) { return i >= gaussian.first() && i <= gaussian.last() ? next() : 0; };
  const double before = gaussian.sum(gaussian.first(), std::min(-1, gaussian.last()));
  const double after = gaussian.sum(std::max(size, gaussian.first()), gaussian.last());
  if (edge == BlurEdge::clamp || before + after == 0) {
    weights.add_normalized(first, last,
                           [&](int i) { return own(i) + (i == first ? before : 0) + (i == last ? after : 0); });
  } else {
    const double total = gaussian.sum(gaussian.first(), gaussian.last());
    weights.add(first, last, [&](int i) { return own(i) / total; });
  }
}

void make_fine_blur(Weights& weights, int size, double sigma, BlurEdge edge, Precision precision) {
  weights.clear();
  for (int i = 0; i < size; ++i) add_gaussian(weights, {i * 1.0, sigma, precision.reach * sigma + 0.5}, size, edge);
}

void make_coarse_blur(AxisFilter& filter, int size, double sigma, BlurEdge edge, Precision precision) {
  const double half = sigma / std::numbers::sqrt2;
  const double reach = precision.reach * half;
  const double step = precision.grid_step * sigma;
  // The grid is centred, so that a symmetric picture stays symmetric.
  const double middle = (size - 1) / 2.0;
  const int each_side = static_cast<int>(std::ceil((middle + reach) / step));
  filter.first.clear();
  for (int i = -each_side; i <= each_side; ++i) {
    add_gaussian(filter.first, {middle + i * step, half, reach}, size, edge);
  }
  filter.second.clear();
  for (int i = 0; i < size; ++i) {
    const SampledGaussian gaussian(each_side + (i - middle) / step, half / step, reach / step);
    add_gaussian(filter.second, gaussian, filter.first.outputs(), BlurEdge::clamp);
  }
}

struct BlurRequest {
  PixelSize size;
  Vec2 sigma;
  BlurEdge edge = BlurEdge::transparent;
  Precision precision{};

  friend bool operator==(const BlurRequest&, const BlurRequest&) = default;
};

void make_blur_filter(SeparableFilter& filter, const BlurRequest& request) {
  const auto [size, sigma, edge, precision] = request;
  if (sigma.x >= min_coarse_sigma) {
    make_coarse_blur(filter.across, size.width, sigma.x, edge, precision);
  } else {
    make_fine_blur(filter.across.first, size.width, sigma.x, edge, precision);
    filter.across.second.clear();
  }
  if (sigma.y >= min_coarse_sigma) {
    make_coarse_blur(filter.down, size.height, sigma.y, edge, precision);
  } else {
    // The blur goes second, so that each row is copied before it is overwritten.
    filter.down.first.make_identity(size.height);
    make_fine_blur(filter.down.second, size.height, sigma.y, edge, precision);
  }
}

/// Too small a sigma becomes one whose Gaussian has a single sample.
double usable_sigma(double sigma) { return sigma >= min_sigma ? std::min(sigma, max_sigma) : min_sigma / 2; }

}  // namespace

class Blurrer::State {
 public:
  explicit State(Simd simd) : resampler_(simd) {}

  template <class Pixel>
  void blur(Pixel* pixels, PixelSize size, Vec2 sigma, BlurEdge edge, ThreadPool* pool) {
    const BlurRequest request{size, {usable_sigma(sigma.x), usable_sigma(sigma.y)}, edge, precision_for<Pixel>};
    if (size.empty() || std::max(request.sigma.x, request.sigma.y) < min_sigma) return;
    if (request != filter_made_for_) {
      filter_made_for_ = {};
      make_blur_filter(filter_, request);
      filter_made_for_ = request;
    }
    const auto stride = static_cast<std::size_t>(size.width);
    resampler_.apply<Pixel>(filter_, {pixels, stride, size}, {pixels, stride, size}, pool);
  }

 private:
  Resampler resampler_;
  SeparableFilter filter_;
  BlurRequest filter_made_for_;
};

Blurrer::Blurrer(Simd simd) : state_(std::make_unique<State>(simd)) {}
Blurrer::Blurrer(Blurrer&&) noexcept = default;
Blurrer& Blurrer::operator=(Blurrer&&) noexcept = default;
Blurrer::~Blurrer() = default;

void Blurrer::blur(Bitmap& pixels, Vec2 sigma, BlurEdge edge, ThreadPool* pool) {
  state_->blur(pixels.pixels().data(), pixels.size(), sigma, edge, pool);
}

void Blurrer::blur(std::span<FloatPixel> pixels, PixelSize size, Vec2 sigma, BlurEdge edge, ThreadPool* pool) {
  state_->blur(pixels.data(), size, sigma, edge, pool);
}

}  // namespace offstage::image

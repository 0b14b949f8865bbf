#include "image/compare/perception.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

namespace offstage::image {
namespace {

using Triple = std::array<double, 3>;

/// The shares of red, green and blue in Y, I and Q.
constexpr std::array<Triple, 3> yiq_shares{{{0.29889531, 0.58662247, 0.11448223},
                                            {0.59597799, -0.27417610, -0.32180189},
                                            {0.21147017, -0.52261711, 0.31114694}}};
constexpr Triple yiq_weights{0.5053, 0.299, 0.1957};
constexpr double greatest_distance = 35215;

// The order of these operations is pixelmatch's, so that ties fall the same way.
double on_white(Rgba8 pixel, const Triple& shares) {
  const auto flat = [alpha = pixel.alpha / 255.0](int level) { return 255 + (level - 255) * alpha; };
  return flat(pixel.red) * shares[0] + flat(pixel.green) * shares[1] + flat(pixel.blue) * shares[2];
}

constexpr int fraction_bits = 12;

std::int64_t fixed(double number) { return static_cast<std::int64_t>(number * (1 << fraction_bits)); }

std::int64_t fixed_on_white(Rgba8 pixel, const Triple& shares) {
  const auto flat = [&](int level) { return fixed(255) + (level - 255) * fixed(pixel.alpha) / 255; };
  const std::int64_t sum =
      flat(pixel.red) * fixed(shares[0]) + flat(pixel.green) * fixed(shares[1]) + flat(pixel.blue) * fixed(shares[2]);
  return sum >> fraction_bits;
}

double brightness(Rgba8 pixel) { return on_white(pixel, yiq_shares[0]); }

struct Spot {
  int x;
  int y;
};

/// The pixels that touch one pixel.
class Neighbours {
 public:
  Neighbours(Spot center, PixelSize size)
      : center_(center),
        first_{std::max(center.x - 1, 0), std::max(center.y - 1, 0)},
        last_{std::min(center.x + 1, size.width - 1), std::min(center.y + 1, size.height - 1)} {}

  /// The picture's border stands for one equal neighbour.
  int equal_at_start() const { return last_.x - first_.x < 2 || last_.y - first_.y < 2 ? 1 : 0; }

  template <class Visit>
  void each(const Visit& visit) const {
    for (int x = first_.x; x <= last_.x; ++x) {
      for (int y = first_.y; y <= last_.y; ++y) {
        if (x != center_.x || y != center_.y) visit(Spot{x, y});
      }
    }
  }

 private:
  Spot center_;
  Spot first_;
  Spot last_;
};

constexpr int equal_neighbours_of_flat_area = 3;

Rgba8 pixel_at(const StraightBitmap& picture, Spot spot) { return picture.row(spot.y)[spot.x]; }

bool is_in_flat_area(const StraightBitmap& picture, Spot spot, PixelSize size) {
  const Neighbours neighbours(spot, size);
  int equal = neighbours.equal_at_start();
  neighbours.each([&](Spot other) { equal += pixel_at(picture, other) == pixel_at(picture, spot) ? 1 : 0; });
  return equal >= equal_neighbours_of_flat_area;
}

bool is_on_slope(const StraightBitmap& base, const StraightBitmap& other, Spot spot, PixelSize size) {
  const Neighbours neighbours(spot, size);
  const double own = brightness(pixel_at(base, spot));
  int equal = neighbours.equal_at_start();
  double deepest_fall = 0;
  double highest_rise = 0;
  std::optional<Spot> darkest;
  std::optional<Spot> brightest;
  neighbours.each([&](Spot neighbour) {
    const double fall = own - brightness(pixel_at(base, neighbour));
    if (fall == 0) {
      ++equal;
    } else if (fall > deepest_fall) {
      deepest_fall = fall;
      darkest = neighbour;
    } else if (-fall > highest_rise) {
      highest_rise = -fall;
      brightest = neighbour;
    }
  });
  if (equal >= equal_neighbours_of_flat_area || !darkest || !brightest) return false;
  const auto is_flat = [&](Spot end) { return is_in_flat_area(base, end, size) && is_in_flat_area(other, end, size); };
  return is_flat(*darkest) || is_flat(*brightest);
}

}  // namespace

bool looks_different(Rgba8 first, Rgba8 second, double threshold) {
  double distance = 0;
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < yiq_shares.size(); ++axis) {
    const double gap = on_white(first, yiq_shares[axis]) - on_white(second, yiq_shares[axis]);
    distance += yiq_weights[axis] * gap * gap;
  }
  return distance > greatest_distance * threshold * threshold;
}

bool looks_different_to_odiff(Rgba8 first, Rgba8 second, double threshold) {
  std::int64_t distance = 0;
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < yiq_shares.size(); ++axis) {
    const std::int64_t gap = fixed_on_white(first, yiq_shares[axis]) - fixed_on_white(second, yiq_shares[axis]);
    distance += fixed(yiq_weights[axis]) * gap * gap;
  }
  return distance >> (2 * fraction_bits) > fixed(greatest_distance * threshold * threshold);
}

// A flattened channel moves by at most its own change plus alpha's, and 255 in every channel is at most a distance
// of 1.
int invisible_delta(double threshold) { return static_cast<int>(std::min(threshold, 1.0) * 255 / 2); }

bool is_antialiasing(const StraightBitmap& first, const StraightBitmap& second, int x, int y) {
  const PixelSize size{std::min(first.width(), second.width()), std::min(first.height(), second.height())};
  return is_on_slope(first, second, {x, y}, size) || is_on_slope(second, first, {x, y}, size);
}

}  // namespace offstage::image

#include "image/compare/shift_search.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "image/compare/judge.hpp"

namespace offstage::image {
namespace {

struct EdgeSample {
  int x;
  int y;
};

constexpr std::array<Shift, 4> steps_to_neighbours{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

bool has_pixel(const StraightBitmap& picture, int x, int y) {
  return x >= 0 && y >= 0 && x < picture.width() && y < picture.height();
}

bool is_on_edge(const StraightBitmap& picture, int x, int y) {
  return std::ranges::any_of(steps_to_neighbours, [&](Shift step) {
    return has_pixel(picture, x + step.dx, y + step.dy) && picture.row(y + step.dy)[x + step.dx] != picture.row(y)[x];
  });
}

/// Evenly from all the different pixels on edges: only those tell one shift from another.
std::vector<EdgeSample> sample_edges(Judge& judge, const StraightBitmap& actual, const PixelRect& bounds) {
  constexpr std::size_t max_samples = 128;
  std::vector<EdgeSample> samples;
  std::int64_t stride = 1;
  std::int64_t to_skip = 0;
  for (int y = bounds.y; y < bounds.bottom(); ++y) {
    if (judge.turn_to(y) <= judge.forgiven_delta()) continue;
    for (int x = bounds.x; x < bounds.right(); ++x) {
      if (!judge.differs(x) || !is_on_edge(actual, x, y) || to_skip-- > 0) continue;
      if (samples.size() == max_samples) {
        for (std::size_t kept = 0; kept < max_samples / 2; ++kept) samples[kept] = samples[2 * kept];
        samples.resize(max_samples / 2);
        stride = 2 * stride + 1;  // An even one would keep to the left sides of shapes.
      }
      samples.push_back({x, y});
      to_skip = stride - 1;
    }
  }
  return samples;
}

/// Whether the pixel came from there, with its neighbours.
bool came_by(Shift shift, EdgeSample sample, const StraightBitmap& expected, const StraightBitmap& actual) {
  const auto agrees = [&](Shift step) {
    const int x = sample.x + step.dx;
    const int y = sample.y + step.dy;
    return !has_pixel(actual, x, y) || !has_pixel(expected, x - shift.dx, y - shift.dy) ||
           actual.row(y)[x] == expected.row(y - shift.dy)[x - shift.dx];
  };
  return has_pixel(expected, sample.x - shift.dx, sample.y - shift.dy) && agrees({}) &&
         std::ranges::all_of(steps_to_neighbours, agrees);
}

}  // namespace

std::optional<Shift> likeliest_shift(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance,
                                     const PixelRect& bounds) {
  Judge judge(expected, actual, tolerance);
  const std::vector<EdgeSample> samples = sample_edges(judge, actual.bitmap, bounds);
  if (samples.empty()) return std::nullopt;
  const auto length = [](Shift shift) { return std::abs(shift.dx) + std::abs(shift.dy); };
  // A difference that is no wider than the shift is one edge that moved, as when a bar grows.
  const Shift reach{std::min(max_shift, bounds.width - 1), std::min(max_shift, bounds.height - 1)};
  std::optional<Shift> best;
  std::size_t fewest_misses = samples.size() / 2;
  for (int dy = -reach.dy; dy <= reach.dy; ++dy) {
    for (int dx = -reach.dx; dx <= reach.dx; ++dx) {
      const Shift shift{dx, dy};
      std::size_t misses = 0;
      for (const EdgeSample sample : samples) {
        if (!came_by(shift, sample, expected.bitmap, actual.bitmap) && ++misses > fewest_misses) break;
      }
      if (misses > fewest_misses || (misses == fewest_misses && best && length(shift) >= length(*best))) continue;
      best = shift;
      fewest_misses = misses;
    }
  }
  return best == Shift{} ? std::nullopt : best;
}

}  // namespace offstage::image

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "image/compare/movement.hpp"
#include "image/compare/row_search.hpp"

namespace offstage::image {
namespace {

/// For each edge in row `y`, adds 1 to its column if the other picture has it in place, and -1 if in `moved_y`.
void weigh_edges(const StraightBitmap& own, const StraightBitmap& other, int y, int moved_y, std::span<int> stillness) {
  if (y >= other.height()) return;
  const std::span<const Rgba8> above = own.row(y - 1);
  const std::span<const Rgba8> row = own.row(y);
  if (std::memcmp(above.data(), row.data(), row.size_bytes()) == 0) return;
  for (std::size_t x = 0; x < row.size(); ++x) {
    if (above[x] == row[x]) continue;
    const auto has_it = [&](int at) { return other.row(at - 1)[x] == above[x] && other.row(at)[x] == row[x] ? 1 : 0; };
    stillness[x] += has_it(y) - has_it(moved_y);
  }
}

/// How many of the first columns are the stillest together.
int still_width(std::span<const int> stillness) {
  std::int64_t sum = 0;
  std::int64_t best = 0;
  int count = 0;
  int width = 0;
  for (const int column : stillness) {
    sum += column;
    ++count;
    if (sum < best || sum == 0) continue;
    best = sum;
    width = count;
  }
  return width;
}

/// A sidebar ends where a footer runs under it, and from there its columns move with the rest.
int still_height(const StraightBitmap& expected, const StraightBitmap& actual, std::span<const int> sources, int left,
                 int width) {
  const auto misses = [&](int y, int source) {
    int count = 0;
    for (int x = left; source != no_row && x < left + width; ++x)
      count += actual.row(y)[x] != expected.row(source)[x] ? 1 : 0;
    return count;
  };
  std::int64_t gain = 0;
  std::int64_t best = 0;
  int height = 0;
  for (int y = 0; y < std::min(expected.height(), actual.height()); ++y) {
    if (sources[y] != y) gain += misses(y, sources[y]) - misses(y, y);
    if (gain < best) continue;
    best = gain;
    height = y + 1;
  }
  return best > 0 ? height : 0;
}

}  // namespace

std::vector<PixelRect> unmoved_sides(const StraightBitmap& expected, const StraightBitmap& actual,
                                     std::span<const RowChange> rows) {
  const std::vector<int> sources = source_rows(rows, actual.height());
  std::vector<int> stillness(static_cast<std::size_t>(actual.width()));
  for (int y = 1; y < actual.height(); ++y) {
    const int source = sources[y];
    if (source < 1 || source == y) continue;
    weigh_edges(actual, expected, y, source, stillness);
    weigh_edges(expected, actual, source, y, stillness);
  }
  const int left = still_width(stillness);
  const int right = still_width(std::vector(stillness.rbegin(), stillness.rend() - left));
  std::vector<PixelRect> sides;
  for (PixelRect side : {PixelRect{0, 0, left, 0}, PixelRect{actual.width() - right, 0, right, 0}}) {
    side.height = still_height(expected, actual, sources, side.x, side.width);
    if (!side.empty()) sides.push_back(side);
  }
  return sides;
}

}  // namespace offstage::image

#include "image/codec/gif/fitted_palette.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

namespace offstage::image {
namespace {

struct ColorSum {
  std::array<std::int64_t, 3> levels{};
  std::int64_t count = 0;

  void add(Rgba8 color, std::int64_t times) {
    levels[0] += color.red * times;
    levels[1] += color.green * times;
    levels[2] += color.blue * times;
    count += times;
  }

  Rgba8 mean() const {
    const auto level = [&](std::size_t c) { return static_cast<std::uint8_t>((levels[c] + count / 2) / count); };
    return {level(0), level(1), level(2), 255};
  }
};

struct CountedColor {
  Rgba8 color;
  std::int64_t count;
};

/// The mean of each occupied cell in a grid of 64 x 64 x 64.
std::vector<CountedColor> color_histogram(std::span<const Rgba8> pixels) {
  std::vector<std::uint32_t> numbers(std::size_t{1} << 18);  // From 1.
  std::vector<ColorSum> sums;
  for (const Rgba8 pixel : pixels) {
    if (pixel.alpha == 0) continue;
    std::uint32_t& number = numbers[(pixel.red >> 2) << 12 | (pixel.green >> 2) << 6 | pixel.blue >> 2];
    if (number == 0) {
      sums.emplace_back();
      number = static_cast<std::uint32_t>(sums.size());
    }
    sums[number - 1].add(pixel, 1);
  }
  std::vector<CountedColor> cells;
  cells.reserve(sums.size());
  for (const ColorSum& sum : sums) cells.push_back({sum.mean(), sum.count});
  return cells;
}

struct ColorGroup {
  std::span<CountedColor> cells;
  ColorSum sum;
  std::size_t widest_channel = 0;
  std::int64_t error = 0;  ///< Squared, along that channel.
};

ColorGroup group_of(std::span<CountedColor> cells) {
  ColorGroup group{cells};
  for (const CountedColor& cell : cells) group.sum.add(cell.color, cell.count);
  const RgbLevels mean = levels_in(group.sum.mean());
  std::array<std::int64_t, 3> errors{};
  for (const CountedColor& cell : cells) {
    const RgbLevels levels = levels_in(cell.color);
    for (std::size_t c = 0; c < 3; ++c) errors[c] += cell.count * (levels[c] - mean[c]) * (levels[c] - mean[c]);
  }
  group.widest_channel = static_cast<std::size_t>(std::max_element(errors.begin(), errors.end()) - errors.begin());
  group.error = errors[group.widest_channel];
  return group;
}

std::vector<ColorSum> split_into_groups(std::span<CountedColor> cells, std::size_t count) {
  std::vector<ColorGroup> groups{group_of(cells)};
  while (groups.size() < count) {
    ColorGroup& worst = *std::max_element(groups.begin(), groups.end(),
                                          [](const ColorGroup& a, const ColorGroup& b) { return a.error < b.error; });
    if (worst.error == 0) break;
    const auto is_below_mean = [&](const CountedColor& cell) {
      return levels_in(cell.color)[worst.widest_channel] * worst.sum.count < worst.sum.levels[worst.widest_channel];
    };
    const auto middle = std::partition(worst.cells.begin(), worst.cells.end(), is_below_mean);
    const ColorGroup upper = group_of({middle, worst.cells.end()});
    worst = group_of({worst.cells.begin(), middle});
    groups.push_back(upper);
  }
  std::vector<ColorSum> sums;
  sums.reserve(groups.size());
  for (const ColorGroup& group : groups) sums.push_back(group.sum);
  return sums;
}

SortedPalette means_of(const std::vector<ColorSum>& sums) {
  std::vector<Rgba8> colors;
  for (const ColorSum& sum : sums) {
    if (sum.count > 0) colors.push_back(sum.mean());
  }
  return SortedPalette(std::move(colors));
}

}  // namespace

SortedPalette::SortedPalette(std::vector<Rgba8> colors) : colors_(std::move(colors)) {
  const auto rank = [](Rgba8 color) { return color.green << 16 | color.red << 8 | color.blue; };
  std::sort(colors_.begin(), colors_.end(), [&](Rgba8 a, Rgba8 b) { return rank(a) < rank(b); });
}

std::size_t SortedPalette::nearest(const RgbLevels& wanted) const {
  std::size_t best = 0;
  int min = std::numeric_limits<int>::max();
  const auto is_in_reach = [&](std::size_t index) {
    const int red = colors_[index].red - wanted[0];
    const int green = colors_[index].green - wanted[1];
    const int blue = colors_[index].blue - wanted[2];
    if (const int distance = red * red + green * green + blue * blue; distance < min) {
      min = distance;
      best = index;
    }
    return green * green < min;
  };
  const auto middle = static_cast<std::size_t>(
      std::partition_point(colors_.begin(), colors_.end(), [&](Rgba8 color) { return color.green < wanted[1]; }) -
      colors_.begin());
  for (std::size_t up = middle; up < colors_.size() && is_in_reach(up);) ++up;
  for (std::size_t down = middle; down > 0 && is_in_reach(down - 1);) --down;
  return best;
}

SortedPalette fitted_palette(std::span<const Rgba8> pixels, std::size_t count) {
  constexpr int rounds = 2;
  std::vector<CountedColor> cells = color_histogram(pixels);
  SortedPalette palette = means_of(split_into_groups(cells, count));
  for (int round = 0; round < rounds; ++round) {
    std::vector<ColorSum> sums(palette.colors().size());
    for (const CountedColor& cell : cells) sums[palette.nearest(levels_in(cell.color))].add(cell.color, cell.count);
    palette = means_of(sums);
  }
  return palette;
}

}  // namespace offstage::image

#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "image/bitmap.hpp"

/// Choosing a few colours to stand for many.
namespace offstage::image {

/// Red, green and blue, which may lie outside 0 to 255.
using RgbLevels = std::array<int, 3>;

constexpr RgbLevels levels_in(Rgba8 color) { return {color.red, color.green, color.blue}; }

/// Colours by rising green, so that a search for the nearest can stop early.
class SortedPalette {
 public:
  /// There must be at least one colour.
  explicit SortedPalette(std::vector<Rgba8> colors);

  const std::vector<Rgba8>& colors() const { return colors_; }
  std::size_t nearest(const RgbLevels& wanted) const;

 private:
  std::vector<Rgba8> colors_;
};

/// At most `count` colours with a small squared error over the opaque pixels, of which there must be one. The group
/// of colours with the most error is halved until there are enough, and rounds of k-means then settle their means.
SortedPalette fitted_palette(std::span<const Rgba8> pixels, std::size_t count);

}  // namespace offstage::image

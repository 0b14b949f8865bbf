#pragma once

#include <cstdint>

#include "image/bitmap.hpp"
#include "image/deep_pixels.hpp"

namespace offstage::image {

/// What makes stored pixels upright: mirroring them, and then swapping rows with columns.
struct Orientation {
  bool mirrors_x = false;
  bool mirrors_y = false;
  bool transposes = false;

  /// From EXIF's and TIFF's number. Any but 2 to 8 means upright.
  static Orientation numbered(std::uint32_t number);

  constexpr PixelSize turned(PixelSize size) const { return transposes ? PixelSize{size.height, size.width} : size; }

  friend constexpr bool operator==(Orientation, Orientation) = default;
};

StraightBitmap upright(StraightBitmap bitmap, Orientation orientation);
Bitmap upright(Bitmap bitmap, Orientation orientation);
/// `size` is the one that they are stored at.
DeepPixels upright(DeepPixels pixels, PixelSize size, Orientation orientation);

}  // namespace offstage::image

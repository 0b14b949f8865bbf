#include "image/orientation.hpp"

#include <algorithm>
#include <utility>

namespace offstage::image {
namespace {

template <Alpha alpha>
BasicBitmap<alpha> transposed(const BasicBitmap<alpha>& source) {
  // A band of rows at a time, so that whole cache lines are read and written.
  constexpr int band = 32;
  BasicBitmap<alpha> result({source.height(), source.width()});
  for (int top = 0; top < source.height(); top += band) {
    const int bottom = std::min(top + band, source.height());
    for (int x = 0; x < source.width(); ++x) {
      const std::span<Rgba8> row = result.row(x);
      for (int y = top; y < bottom; ++y) row[y] = source.row(y)[x];
    }
  }
  return result;
}

template <Alpha alpha>
BasicBitmap<alpha> reoriented(BasicBitmap<alpha> bitmap, Orientation orientation) {
  for (int y = 0; orientation.mirrors_x && y < bitmap.height(); ++y) {
    std::reverse(bitmap.row(y).begin(), bitmap.row(y).end());
  }
  for (int y = 0; orientation.mirrors_y && y < bitmap.height() / 2; ++y) {
    std::swap_ranges(bitmap.row(y).begin(), bitmap.row(y).end(), bitmap.row(bitmap.height() - 1 - y).begin());
  }
  if (orientation.transposes) return transposed(bitmap);
  return bitmap;
}

}  // namespace

Orientation Orientation::numbered(std::uint32_t number) {
  if (number > 8) return {};
  return {.mirrors_x = number == 2 || number == 3 || number == 7 || number == 8,
          .mirrors_y = number == 3 || number == 4 || number == 6 || number == 7,
          .transposes = number >= 5};
}

StraightBitmap upright(StraightBitmap bitmap, Orientation orientation) {
  return reoriented(std::move(bitmap), orientation);
}

Bitmap upright(Bitmap bitmap, Orientation orientation) { return reoriented(std::move(bitmap), orientation); }

DeepPixels upright(DeepPixels pixels, PixelSize size, Orientation orientation) {
  if (pixels.empty() || orientation == Orientation{}) return pixels;
  DeepPixels turned(pixels.size());
  const std::size_t width = size.width;
  const std::size_t height = size.height;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const std::size_t x = orientation.mirrors_x ? width - 1 - i % width : i % width;
    const std::size_t y = orientation.mirrors_y ? height - 1 - i / width : i / width;
    turned[orientation.transposes ? x * height + y : y * width + x] = pixels[i];
  }
  return turned;
}

}  // namespace offstage::image

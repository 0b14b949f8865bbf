#include "image/orientation.hpp"

#include <algorithm>
#include <utility>

#include "image/reading.hpp"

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

Orientation exif_orientation(ByteView exif) {
  // A JPEG's block has this label, and some programs copy it into other formats.
  constexpr std::string_view label{"Exif\0\0", 6};
  while (as_text(exif).starts_with(label)) exif = exif.subspan(label.size());
  const bool little = as_text(exif).starts_with("II");
  if (!little && !as_text(exif).starts_with("MM")) return {};
  const auto number = [&](std::size_t at, std::size_t bytes) -> std::uint32_t {
    if (at + bytes > exif.size()) return 0;
    return (little ? little_endian : big_endian)(exif.subspan(at, bytes));
  };

  constexpr std::size_t entry_bytes = 12;
  constexpr std::uint32_t orientation_tag = 0x112;
  constexpr std::uint32_t long_type = 4;
  const std::size_t directory = number(4, 4);
  const std::size_t entries = number(directory, 2);
  for (std::size_t i = 0; i < entries; ++i) {
    const std::size_t entry = directory + 2 + i * entry_bytes;
    if (number(entry, 2) != orientation_tag) continue;
    return Orientation::numbered(number(entry + 8, number(entry + 2, 2) == long_type ? 4 : 2));
  }
  return {};
}

StraightBitmap upright(StraightBitmap bitmap, Orientation orientation) {
  return reoriented(std::move(bitmap), orientation);
}

Bitmap upright(Bitmap bitmap, Orientation orientation) { return reoriented(std::move(bitmap), orientation); }

}  // namespace offstage::image

#include "image/codec/bmp_runs.hpp"

#include <algorithm>

#include "image/codec/bmp_header.hpp"
#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

/// Calls `paint(x, y, count, indices)` for each run, with rows in the file's order. A run of one byte repeats it.
template <class Paint>
void for_each_bmp_run(ByteView rest, PixelSize size, unsigned depth, const Paint& paint) {
  const auto take = [&](std::size_t count) {
    if (count > rest.size()) throw cut_off("BMP");
    const ByteView part = rest.first(count);
    rest = rest.subspan(count);
    return part;
  };
  enum Escape : std::uint8_t { end_of_row, end_of_picture, move };
  int x = 0;
  int y = 0;
  const auto run = [&](int count, ByteView indices) {
    // Some programs encode a row's padding too.
    constexpr int max_padding = 8;
    if (x + count > size.width + max_padding) throw damaged("BMP", "a run goes past the end of its row");
    paint(x, y, std::min(count, size.width - x), indices);
    x += count;
  };
  while (y < size.height - 1 || (y == size.height - 1 && x < size.width)) {
    const ByteView pair = take(2);
    if (pair[0] != 0) {
      run(pair[0], pair.last(1));
    } else if (pair[1] == end_of_row) {
      x = 0;
      ++y;
    } else if (pair[1] == end_of_picture) {
      return;
    } else if (pair[1] == move) {
      const ByteView step = take(2);
      x = std::min(x + step[0], size.width);
      y += step[1];
    } else {
      run(pair[1], take(std::size_t{(pair[1] * depth + 15) / 16} * 2));
    }
  }
}

}  // namespace

StraightBitmap read_bmp_runs(ByteView plain, PixelSize size, Reading reading) {
  const unsigned depth = little_endian(plain.subspan(bmp_at::depth, 2));
  if (depth != (plain[bmp_at::compression] == 1 ? 8U : 4U)) throw damaged("BMP", "its runs do not suit its depth");
  const std::size_t start = little_endian(plain.subspan(bmp_at::pixel_offset, 4));
  const ByteView palette = plain.first(start).last(std::size_t{4} << depth);
  for_each_bmp_run(plain.subspan(start), size, depth, [](int, int, int, ByteView) {});
  StraightBitmap bitmap = reading.bitmap(size);
  if (reading.is_header_only) return bitmap;

  std::ranges::fill(bitmap.pixels(), Rgba8{});
  const bool is_top_down = static_cast<std::int32_t>(little_endian(plain.subspan(bmp_at::height, 4))) < 0;
  for_each_bmp_run(plain.subspan(start), size, depth, [&](int x, int y, int count, ByteView indices) {
    const std::span<Rgba8> row = bitmap.row(is_top_down ? y : size.height - 1 - y);
    for (int i = 0; i < count; ++i) {
      std::size_t index = indices[i * depth / 8 % indices.size()];
      if (depth == 4) index = i % 2 == 0 ? index / 16 : index % 16;
      row[x + i] = {palette[4 * index + 2], palette[4 * index + 1], palette[4 * index], 255};
    }
  });
  return bitmap;
}

}  // namespace offstage::image

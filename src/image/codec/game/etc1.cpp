#include <algorithm>
#include <array>

#include "image/codec/game/texture_blocks.hpp"
#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

constexpr std::size_t etc1_block_bytes = 8;
constexpr std::array<std::array<int, 2>, 8> etc1_steps{
    {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}};

std::size_t etc1_blocks_along(int side) { return (static_cast<std::size_t>(side) + 3) / 4; }

/// One channel of one half of a block.
int etc1_base(int byte, bool is_differential, int half) {
  if (!is_differential) return 17 * (half == 0 ? byte >> 4 : byte & 15);
  const int delta = half == 0 ? 0 : (byte & 3) - (byte & 4);
  const int level = ((byte >> 3) + delta) & 31;
  return level << 3 | level >> 2;
}

/// The four colours that the pixels of one half choose from.
std::array<Rgba8, 4> etc1_palette(ByteView block, int half) {
  const std::array<int, 2>& steps = etc1_steps[block[3] >> (half == 0 ? 5 : 2) & 7];
  const auto channel = [&](int index, int step) {
    return static_cast<std::uint8_t>(std::clamp(etc1_base(block[index], (block[3] & 2) != 0, half) + step, 0, 255));
  };
  const auto color = [&](int step) { return Rgba8{channel(0, step), channel(1, step), channel(2, step), 255}; };
  return {color(steps[0]), color(steps[1]), color(-steps[0]), color(-steps[1])};
}

void decode_etc1_block(ByteView block, int left, int top, StraightBitmap& bitmap) {
  const std::array palettes{etc1_palette(block, 0), etc1_palette(block, 1)};
  const bool is_stacked = (block[3] & 1) != 0;
  const std::uint32_t choices = big_endian(block.last(4));
  for (int y = 0; y < std::min(4, bitmap.height() - top); ++y) {
    for (int x = 0; x < std::min(4, bitmap.width() - left); ++x) {
      const std::uint32_t bits = choices >> (4 * x + y);
      bitmap.row(top + y)[left + x] = palettes[(is_stacked ? y : x) / 2][(bits & 1) | (bits >> 15 & 2)];
    }
  }
}

}  // namespace

std::size_t etc1_bytes(PixelSize size) {
  return etc1_blocks_along(size.width) * etc1_blocks_along(size.height) * etc1_block_bytes;
}

StraightBitmap decode_etc1(ByteView blocks, PixelSize size, int stored_width) {
  StraightBitmap bitmap(size);
  for (int top = 0; top < size.height; top += 4) {
    for (int left = 0; left < size.width; left += 4) {
      const std::size_t index = etc1_blocks_along(stored_width) * etc1_blocks_along(top) + etc1_blocks_along(left);
      decode_etc1_block(blocks.subspan(index * etc1_block_bytes, etc1_block_bytes), left, top, bitmap);
    }
  }
  return bitmap;
}

}  // namespace offstage::image

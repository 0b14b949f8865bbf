#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "image/codec/game/texture_blocks.hpp"
#include "image/codec/reading.hpp"

// Each block holds two colours, A and B. They form two small pictures, which are enlarged and mixed at each pixel.
namespace offstage::image {
namespace {

constexpr std::size_t pvrtc_block_bytes = 8;
constexpr unsigned pvrtc_block_height = 4;

/// Five bits of red, green and blue, and four of alpha.
using PvrtcColor = std::array<std::uint8_t, 4>;

struct PvrtcBlock {
  std::uint32_t modulation;
  bool mode;
  std::array<PvrtcColor, 2> colors;
};

/// Colour A lends its lowest bit to the mode, so `lent_bits` is 1 for it and 0 for B.
PvrtcColor pvrtc_color(unsigned word, unsigned lent_bits) {
  const auto field = [&](unsigned shift, unsigned bits) {
    const unsigned level = (word >> shift & ((1U << bits) - 1)) << (5 - bits);
    return static_cast<std::uint8_t>(level | level >> bits);
  };
  if ((word & 0x8000) != 0) return {field(10, 5), field(5, 5), field(lent_bits, 5 - lent_bits), 15};
  return {field(8, 4), field(4, 4), field(lent_bits, 4 - lent_bits), static_cast<std::uint8_t>(word >> 11 & 14)};
}

struct PvrtcGrid {
  PvrtcGrid(PixelSize size, int bits)
      : block_width(bits == 2 ? 8 : 4),
        columns(std::max(2U, std::bit_ceil(static_cast<unsigned>(size.width)) / block_width)),
        rows(std::max(2U, std::bit_ceil(static_cast<unsigned>(size.height)) / pvrtc_block_height)) {}

  /// The bits of the row and the column take turns, until the shorter side has no more.
  std::size_t stored_index(unsigned column, unsigned row) const {
    const int shared_bits = std::countr_zero(std::min(columns, rows));
    std::size_t index = (column | row) >> shared_bits;
    for (int bit = shared_bits - 1; bit >= 0; --bit) index = index << 2 | (column >> bit & 1) << 1 | (row >> bit & 1);
    return index;
  }

  unsigned block_width;
  unsigned columns;
  unsigned rows;
};

/// Places wrap round the picture's edges. As its sides are powers of two, unsigned arithmetic may wrap too.
template <unsigned block_width>
class PvrtcPicture {
 public:
  PvrtcPicture(ByteView data, const PvrtcGrid& grid) : columns_(grid.columns), rows_(grid.rows) {
    blocks_.reserve(std::size_t{columns_} * rows_);
    for (unsigned row = 0; row < rows_; ++row) {
      for (unsigned column = 0; column < columns_; ++column) {
        const ByteView bytes = data.subspan(grid.stored_index(column, row) * pvrtc_block_bytes, pvrtc_block_bytes);
        const std::uint32_t colors = little_endian(bytes.last(4));
        blocks_.push_back({little_endian(bytes.first(4)),
                           (colors & 1) != 0,
                           {pvrtc_color(colors & 0xFFFF, 1), pvrtc_color(colors >> 16, 0)}});
      }
    }
  }

  StraightBitmap decoded(PixelSize size) const {
    StraightBitmap bitmap(size);
    for (int y = 0; y < size.height; ++y) {
      const std::span<Rgba8> row = bitmap.row(y);
      for (unsigned x = 0; x < row.size(); ++x) row[x] = pixel(x, static_cast<unsigned>(y));
    }
    return bitmap;
  }

 private:
  static constexpr unsigned height = pvrtc_block_height;
  static constexpr std::array<unsigned, 4> usual_weights{0, 3, 5, 8};
  static constexpr std::array<unsigned, 4> punched_weights{0, 4, 4, 8};

  const PvrtcBlock& block_at(unsigned x, unsigned y) const {
    return blocks_[std::size_t{y / height & (rows_ - 1)} * columns_ + (x / block_width & (columns_ - 1))];
  }

  Rgba8 pixel(unsigned x, unsigned y) const {
    const PvrtcBlock& block = block_at(x, y);
    unsigned weight = 0;
    bool is_punched = false;
    if constexpr (block_width == 4) {
      const unsigned code = block.modulation >> 2 * (4 * (y % height) + x % block_width) & 3;
      weight = (block.mode ? punched_weights : usual_weights)[code];
      is_punched = block.mode && code == 2;
    } else {
      weight = block.mode && (x + y) % 2 == 1 ? guessed_weight(block, x, y) : stored_weight(x, y);
    }
    const auto [a, b] = enlarged_colors(x, y);
    const auto mixed = [&](std::size_t c) {
      return static_cast<std::uint8_t>((a[c] * (8 - weight) + b[c] * weight) / 8);
    };
    return {mixed(0), mixed(1), mixed(2), is_punched ? std::uint8_t{0} : mixed(3)};
  }

  /// A block's colours belong to the pixel just past its centre.
  std::array<std::array<unsigned, 4>, 2> enlarged_colors(unsigned x, unsigned y) const {
    x -= block_width / 2;
    y -= height / 2;
    const unsigned right = x % block_width;
    const unsigned down = y % height;
    const std::array corners{&block_at(x, y), &block_at(x + block_width, y), &block_at(x, y + height),
                             &block_at(x + block_width, y + height)};
    const std::array shares{(block_width - right) * (height - down), right * (height - down),
                            (block_width - right) * down, right * down};
    std::array<std::array<unsigned, 4>, 2> colors{};
    for (std::size_t which = 0; which < 2; ++which) {
      for (std::size_t c = 0; c < 4; ++c) {
        unsigned sum = 0;
        for (std::size_t i = 0; i < 4; ++i) sum += shares[i] * corners[i]->colors[which][c];
        const unsigned sixteenths = sum * 4 / block_width;
        colors[which][c] = c == 3 ? sixteenths + sixteenths / 16 : sixteenths / 2 + sixteenths / 64;
      }
    }
    return colors;
  }

  /// At two bits a pixel: one bit for each pixel, or two for every other one.
  unsigned stored_weight(unsigned x, unsigned y) const {
    const PvrtcBlock& block = block_at(x, y);
    const unsigned place = 8 * (y % height) + x % block_width;
    if (!block.mode) return 8 * (block.modulation >> place & 1);
    const unsigned shift = place & ~1U;
    const unsigned code = block.modulation >> shift & 3;
    const bool lends_a_bit = shift == 0 || (shift == 20 && (block.modulation & 1) != 0);
    return lends_a_bit ? 8 * (code >> 1) : usual_weights[code];
  }

  /// Bits 0 and 20 say which neighbours count.
  unsigned guessed_weight(const PvrtcBlock& block, unsigned x, unsigned y) const {
    const unsigned across = stored_weight(x - 1, y) + stored_weight(x + 1, y);
    const unsigned down = stored_weight(x, y - 1) + stored_weight(x, y + 1);
    if ((block.modulation & 1) == 0) return (across + down + 2) / 4;
    return (((block.modulation >> 20 & 1) != 0 ? down : across) + 1) / 2;
  }

  unsigned columns_;
  unsigned rows_;
  std::vector<PvrtcBlock> blocks_;
};

}  // namespace

std::size_t pvrtc_bytes(PixelSize size, int bits) {
  const PvrtcGrid grid(size, bits);
  return pvrtc_block_bytes * grid.columns * grid.rows;
}

StraightBitmap decode_pvrtc(ByteView blocks, PixelSize size, int bits) {
  const PvrtcGrid grid(size, bits);
  return bits == 2 ? PvrtcPicture<8>(blocks, grid).decoded(size) : PvrtcPicture<4>(blocks, grid).decoded(size);
}

}  // namespace offstage::image

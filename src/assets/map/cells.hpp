#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "assets/map/map_grid.hpp"
#include "base/digest.hpp"

namespace offstage::assets {

/// What a cell holds: a tile's number among all the map's tilesets, under four bits that turn it. 0 is no tile.
struct Gid {
  std::uint32_t bits = 0;

  std::uint32_t tile() const { return bits & 0x0FFF'FFFFU; }
  bool flips_x() const { return (bits & 0x8000'0000U) != 0; }
  bool flips_y() const { return (bits & 0x4000'0000U) != 0; }
  /// In a hexagonal map, it turns by 60 degrees.
  bool transposes() const { return (bits & 0x2000'0000U) != 0; }
  bool turns_120() const { return (bits & 0x1000'0000U) != 0; }
};

/// The cells of one layer. Only the blocks that hold a tile take memory.
class Cells {
 public:
  /// As in Tiled, where an infinite map's size is of whole blocks.
  static constexpr int block_side = 16;
  /// Different gids in one layer.
  static constexpr std::size_t max_uses = std::size_t{1} << 20U;

  struct Use {
    Gid gid;
    Cell first;
    PixelRect area;  ///< Round all that hold it.
  };

  /// The whole blocks round `area`.
  static PixelRect blocks_round(const PixelRect& area);

  /// `gids` are by rows.
  void add(const PixelRect& area, std::span<const std::uint32_t> gids);

  std::span<const Use> uses() const { return uses_; }
  /// Round the cells that hold a tile.
  PixelRect area() const;
  const Digest& digest() const { return digest_; }
  std::size_t bytes() const { return blocks_.size() * sizeof(Block) + uses_.size() * 2 * sizeof(Use); }

  /// Gives `take` each cell of the run that holds a tile, and that tile's place among the uses.
  template <class Take>
  void for_each_in(const MapGrid::Run& run, const Take& take) const {
    auto block = blocks_.end();
    Cell cell = run.first;
    std::uint64_t key = 0;
    for (int i = 0; i < run.count; ++i, cell = {cell.x + run.step.x, cell.y + run.step.y}) {
      if (i == 0 || key != key_of(cell)) block = blocks_.find(key = key_of(cell));
      if (block == blocks_.end()) continue;
      if (const std::uint32_t use = block->second[place_in_block(cell)]; use != 0) take(cell, use - 1);
    }
  }

 private:
  /// Places among the uses, from 1.
  using Block = std::array<std::uint32_t, std::size_t{block_side} * block_side>;

  static std::uint64_t key_of(Cell cell) {
    const auto block = [](int index) -> std::uint64_t { return static_cast<std::uint32_t>(index) / block_side; };
    return block(cell.y) << 32U | block(cell.x);
  }
  static std::size_t place_in_block(Cell cell) {
    const auto place = [](int index) { return static_cast<std::uint32_t>(index) % block_side; };
    return place(cell.y) * block_side + place(cell.x);
  }

  std::uint32_t note_use(Gid gid, Cell cell);

  std::unordered_map<std::uint64_t, Block> blocks_;
  std::vector<Use> uses_;
  std::unordered_map<std::uint32_t, std::uint32_t> places_;  ///< Of gids among the uses.
  Digest digest_;
};

/// The gids of `size` cells, from numbers between commas or from base64. Any other number of them is bad input.
std::vector<std::uint32_t> decode_gids(std::string_view text, std::string_view encoding, std::string_view compression,
                                       PixelSize size);

}  // namespace offstage::assets

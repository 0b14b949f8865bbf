#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

// The bits of a deflate block, as RFC 1951 lays them out.
namespace offstage::image {

struct BitSink {
  std::uint8_t* out = nullptr;  ///< It needs eight bytes of room beyond what is written.
  std::uint64_t pending = 0;
  unsigned count = 0;

  /// At most 56 bits.
  void put(std::uint64_t bits, unsigned length) {
    pending |= bits << count;
    count += length;
    const std::uint64_t stored = std::endian::native == std::endian::little ? pending : __builtin_bswap64(pending);
    std::memcpy(out, &stored, sizeof stored);
    out += count / 8;
    pending >>= count & ~7U;
    count %= 8;
  }
};

/// A Huffman code.
struct PrefixCode {
  static constexpr int max_symbols = 286;
  static constexpr int end_of_block = 256;

  /// A symbol that is counted 0 times gets no word. No word is longer than `longest`, which is at most 15.
  PrefixCode(std::span<const std::uint32_t> counts, int longest);

  void put(BitSink& sink, unsigned symbol) const { sink.put(words[symbol], lengths[symbol]); }

  int symbols;
  std::array<std::uint8_t, max_symbols> lengths{};
  std::array<std::uint32_t, max_symbols> words{};
};

/// Of a block that is not the last. `literals` has a word for the end of a block.
void start_block(BitSink& sink, const PrefixCode& literals, const PrefixCode& distances);
/// Pads to a whole byte, and gives the end.
std::uint8_t* end_block(BitSink sink, const PrefixCode& literals);

}  // namespace offstage::image

#include "image/huffman.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace offstage::image {
namespace {

constexpr int symbol_count = HuffmanCode::symbols;
constexpr int end_of_block = 256;
/// Four words and part of a byte then fit in 64 bits.
constexpr int longest_word = 14;

using SymbolCounts = std::array<std::uint32_t, symbol_count>;
using WordLengths = std::array<std::uint8_t, symbol_count>;

/// Huffman's tree, built from two queues. Symbols count as at least `least`.
WordLengths tree_depths(const SymbolCounts& counts, std::uint32_t least) {
  constexpr int nodes = 2 * symbol_count - 1;
  std::array<std::uint64_t, symbol_count> sorted{};
  for (int i = 0; i < symbol_count; ++i) sorted[i] = std::uint64_t{std::max(counts[i], least)} << 16 | i;
  std::sort(sorted.begin(), sorted.end());

  std::array<std::uint64_t, nodes> weight{};
  std::array<int, nodes> parent{};
  for (int i = 0; i < symbol_count; ++i) weight[i] = sorted[i] >> 16;
  int leaf = 0;
  int branch = symbol_count;
  for (int node = symbol_count; node < nodes; ++node) {
    for (int side = 0; side < 2; ++side) {
      const bool take_leaf = leaf < symbol_count && (branch == node || weight[leaf] <= weight[branch]);
      const int child = take_leaf ? leaf++ : branch++;
      weight[node] += weight[child];
      parent[child] = node;
    }
  }
  std::array<std::uint8_t, nodes> depth{};
  for (int node = nodes - 2; node >= 0; --node) depth[node] = depth[parent[node]] + 1;
  WordLengths lengths{};
  for (int i = 0; i < symbol_count; ++i) lengths[sorted[i] & 0xFFFF] = depth[i];
  return lengths;
}

/// Deflate stores a word from its highest bit, and all else from the lowest.
std::uint32_t reversed_bits(std::uint32_t word, int length) {
  std::uint32_t result = 0;
  for (int i = 0; i < length; ++i) result = result << 1 | (word >> i & 1);
  return result;
}

struct BitSink {
  std::uint8_t* out = nullptr;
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

/// RFC 1951, 3.2.7. Each length is spelled out in four bits.
void put_block_header(BitSink& sink, const WordLengths& lengths) {
  sink.put(0b100, 3);  // Not the last block; with its own code.
  sink.put(0, 5);      // 257 symbols.
  sink.put(1, 5);      // Two distances, both unused.
  sink.put(15, 4);     // All 19 symbols for lengths, of which the three for repeats are unused.
  sink.put(0, 9);
  for (int length = 0; length < 16; ++length) sink.put(4, 3);
  for (const std::uint8_t length : lengths) sink.put(reversed_bits(length, 4), 4);
  for (int distance = 0; distance < 2; ++distance) sink.put(reversed_bits(1, 4), 4);
}

}  // namespace

HuffmanCode::HuffmanCode(ByteView bytes) {
  // Prime, so that it falls on every channel.
  constexpr std::size_t sample_step = 13;
  SymbolCounts counts{};
  for (std::size_t i = 0; i < bytes.size(); i += sample_step) ++counts[bytes[i]];

  lengths_ = tree_depths(counts, 1);
  for (std::uint32_t least = 2; *std::max_element(lengths_.begin(), lengths_.end()) > longest_word; least *= 2) {
    lengths_ = tree_depths(counts, least);
  }
  std::uint32_t word = 0;
  for (int length = 1; length <= longest_word; ++length, word *= 2) {
    for (int symbol = 0; symbol < symbols; ++symbol) {
      if (lengths_[symbol] == length) words_[symbol] = reversed_bits(word++, length);
    }
  }
  bits_per_byte_ = std::inner_product(counts.begin(), counts.end(), lengths_.begin(), 0.0) /
                   std::max(1.0, std::accumulate(counts.begin(), counts.end(), 0.0));
}

std::uint8_t* HuffmanCode::write(ByteView bytes, std::uint8_t* out) const {
  BitSink header{out};
  put_block_header(header, lengths_);
  // A copy whose address goes nowhere stays in registers.
  BitSink sink = header;
  for (; bytes.size() >= 4; bytes = bytes.subspan(4)) {
    std::uint64_t bits = 0;
    unsigned length = 0;
#pragma GCC unroll 4
    for (int i = 3; i >= 0; --i) {
      bits = bits << lengths_[bytes[i]] | words_[bytes[i]];
      length += lengths_[bytes[i]];
    }
    sink.put(bits, length);
  }
  for (const std::uint8_t byte : bytes) sink.put(words_[byte], lengths_[byte]);
  sink.put(words_[end_of_block], lengths_[end_of_block]);

  // An empty stored block pads to a whole byte.
  sink.put(0, 3);
  sink.put(0, (8 - sink.count) % 8);
  sink.put(0xFFFF0000, 32);
  return sink.out;
}

}  // namespace offstage::image

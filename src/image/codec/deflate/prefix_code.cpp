#include "image/codec/deflate/prefix_code.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace offstage::image {
namespace {

constexpr int max_symbols = PrefixCode::max_symbols;
using WordLengths = std::array<std::uint8_t, max_symbols>;

/// Huffman's tree, built from two queues. A symbol that is used counts as at least `min`.
WordLengths tree_depths(std::span<const std::uint32_t> counts, std::uint32_t min) {
  std::array<std::uint64_t, max_symbols> sorted;
  // A code is complete only with two words.
  auto spares = 2 - std::ranges::count_if(counts, [](std::uint32_t count) { return count > 0; });
  int leaves = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0 || spares-- > 0) sorted[leaves++] = std::uint64_t{std::max(counts[i], min)} << 16 | i;
  }
  std::sort(sorted.begin(), sorted.begin() + leaves);

  constexpr int max_nodes = 2 * max_symbols - 1;
  const int nodes = 2 * leaves - 1;
  std::array<std::uint64_t, max_nodes> weight;
  std::array<int, max_nodes> parent;
  for (int i = 0; i < leaves; ++i) weight[i] = sorted[i] >> 16;
  int leaf = 0;
  int branch = leaves;
  for (int node = leaves; node < nodes; ++node) {
    weight[node] = 0;
    for (int side = 0; side < 2; ++side) {
      const bool take_leaf = leaf < leaves && (branch == node || weight[leaf] <= weight[branch]);
      const int child = take_leaf ? leaf++ : branch++;
      weight[node] += weight[child];
      parent[child] = node;
    }
  }
  std::array<std::uint8_t, max_nodes> depth{};
  for (int node = nodes - 2; node >= 0; --node) depth[node] = depth[parent[node]] + 1;
  WordLengths lengths{};
  for (int i = 0; i < leaves; ++i) lengths[sorted[i] & 0xFFFF] = depth[i];
  return lengths;
}

/// Deflate stores a word from its highest bit, and all else from the lowest.
std::uint32_t reversed_bits(std::uint32_t word, int length) {
  word = (word & 0x5555U) << 1 | (word >> 1 & 0x5555U);
  word = (word & 0x3333U) << 2 | (word >> 2 & 0x3333U);
  word = (word & 0x0F0FU) << 4 | (word >> 4 & 0x0F0FU);
  return ((word & 0xFFU) << 8 | (word >> 8 & 0xFFU)) >> (16 - length);
}

/// A symbol of the code that spells out word lengths, and the bits that follow it.
struct Spelling {
  unsigned symbol;
  unsigned extra = 0;
  unsigned extra_bits = 0;
};

void spell(const PrefixCode& code, std::vector<Spelling>& spellings) {
  for (int i = 0; i < code.symbols;) {
    unsigned zeros = 0;
    while (zeros < 138 && i + static_cast<int>(zeros) < code.symbols && code.lengths[i + zeros] == 0) ++zeros;
    if (zeros < 3) {
      spellings.push_back({code.lengths[i++]});
    } else {
      spellings.push_back(zeros < 11 ? Spelling{17, zeros - 3, 3} : Spelling{18, zeros - 11, 7});
      i += static_cast<int>(zeros);
    }
  }
}

}  // namespace

PrefixCode::PrefixCode(std::span<const std::uint32_t> counts, int longest)
    : symbols(static_cast<int>(counts.size())), lengths(tree_depths(counts, 1)) {
  for (std::uint32_t min = 2; std::ranges::max(lengths) > longest; min *= 2) lengths = tree_depths(counts, min);
  // RFC 1951, 3.2.2.
  std::array<std::uint32_t, 16> next_word{};
  for (const std::uint8_t length : lengths) ++next_word[length];
  for (std::uint32_t length = 1, word = 0; length < next_word.size(); ++length)
    word = 2 * (word + std::exchange(next_word[length], word));
  for (int symbol = 0; symbol < symbols; ++symbol)
    words[symbol] = reversed_bits(next_word[lengths[symbol]]++, lengths[symbol]);
}

void start_block(BitSink& sink, const PrefixCode& literals, const PrefixCode& distances) {
  constexpr std::array<std::uint8_t, 19> order{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
  std::vector<Spelling> spellings;
  spell(literals, spellings);
  spell(distances, spellings);
  std::array<std::uint32_t, order.size()> counts{};
  for (const Spelling& spelling : spellings) ++counts[spelling.symbol];
  const PrefixCode code(counts, 7);

  sink.put(0b100, 3);  // Not the last block; with its own code.
  sink.put(literals.symbols - 257, 5);
  sink.put(distances.symbols - 1, 5);
  sink.put(order.size() - 4, 4);
  for (const std::uint8_t symbol : order) sink.put(code.lengths[symbol], 3);
  for (const auto& [symbol, extra, extra_bits] : spellings) {
    code.put(sink, symbol);
    sink.put(extra, extra_bits);
  }
}

std::uint8_t* end_block(BitSink sink, const PrefixCode& literals) {
  literals.put(sink, PrefixCode::end_of_block);
  // An empty stored block.
  sink.put(0, 3);
  sink.put(0, (8 - sink.count) % 8);
  sink.put(0xFFFF0000, 32);
  return sink.out;
}

}  // namespace offstage::image

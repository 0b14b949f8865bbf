#include "image/codec/deflate/huffman.hpp"

#include <algorithm>
#include <numeric>

namespace offstage::image {
namespace {

/// Four words and part of a byte then fit in 64 bits.
constexpr int longest_literal = 14;

}  // namespace

HuffmanCode::HuffmanCode(ByteView bytes) : HuffmanCode(sample_of(bytes)) {}

HuffmanCode::Counts HuffmanCode::sample_of(ByteView bytes) {
  // Prime, so that it falls on every channel.
  constexpr std::size_t sample_step = 13;
  Counts counts;
  counts.fill(1);
  for (std::size_t i = 0; i < bytes.size(); i += sample_step) ++counts[bytes[i]];
  return counts;
}

HuffmanCode::HuffmanCode(const Counts& counts) : code_(counts, longest_literal) {
  double bits = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) bits += (counts[i] - 1.0) * code_.lengths[i];
  bits_per_byte_ = bits / std::max(1.0, std::accumulate(counts.begin(), counts.end(), 0.0) - std::tuple_size_v<Counts>);
}

std::uint8_t* HuffmanCode::write(ByteView bytes, std::uint8_t* out) const {
  BitSink header{out};
  start_block(header, code_, PrefixCode(std::array<std::uint32_t, 2>{}, 1));
  // A copy whose address goes nowhere stays in registers.
  BitSink sink = header;
  for (; bytes.size() >= 4; bytes = bytes.subspan(4)) {
    std::uint64_t bits = 0;
    unsigned length = 0;
#pragma GCC unroll 4
    for (int i = 3; i >= 0; --i) {
      bits = bits << code_.lengths[bytes[i]] | code_.words[bytes[i]];
      length += code_.lengths[bytes[i]];
    }
    sink.put(bits, length);
  }
  for (const std::uint8_t byte : bytes) code_.put(sink, byte);
  return end_block(sink, code_);
}

}  // namespace offstage::image

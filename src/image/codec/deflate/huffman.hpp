#pragma once

#include <array>
#include <cstdint>

#include "base/bytes.hpp"
#include "image/codec/deflate/prefix_code.hpp"

namespace offstage::image {

/// A deflate code that gives each byte a word of its own and looks for no repeats. On the grain of a photograph that
/// is several times faster than searching, and no larger.
class HuffmanCode {
 public:
  /// Fits the code to a sample of `bytes`. It can write any byte.
  explicit HuffmanCode(ByteView bytes);

  /// The mean size of a byte of the sample.
  double bits_per_byte() const { return bits_per_byte_; }

  /// Writes deflate blocks that are not the last and that end on a whole byte, and returns their end.
  /// `out` needs room for twice `bytes` and 512 more.
  std::uint8_t* write(ByteView bytes, std::uint8_t* out) const;

 private:
  /// Of every byte, and the end of a block. Each is one more than was seen, so that all have a word.
  using Counts = std::array<std::uint32_t, PrefixCode::end_of_block + 1>;

  static Counts sample_of(ByteView bytes);
  explicit HuffmanCode(const Counts& counts);

  PrefixCode code_;
  double bits_per_byte_ = 0;
};

}  // namespace offstage::image

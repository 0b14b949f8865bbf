#pragma once

#include <array>
#include <cstdint>

#include "base/bytes.hpp"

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
  /// `out` needs room for twice `bytes` and 256 more.
  std::uint8_t* write(ByteView bytes, std::uint8_t* out) const;

  /// Every byte, and the end of a block.
  static constexpr int symbols = 257;

 private:
  std::array<std::uint8_t, symbols> lengths_{};
  std::array<std::uint32_t, symbols> words_{};
  double bits_per_byte_ = 0;
};

}  // namespace offstage::image

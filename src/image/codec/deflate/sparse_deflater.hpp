#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/bytes.hpp"
#include "base/simd.hpp"

namespace offstage::image {

/// Deflates bytes that are nearly all zeros, as the filtered rows of shapes, gradients and text are. It looks for
/// repeats only from the other bytes, its marks, so its time goes by their number. Its blocks are a little smaller than
/// zlib's usual ones, and take about half the time of libdeflate's quickest.
class SparseDeflater {
 public:
  /// Writes deflate blocks that are not the last and that end on a whole byte, and returns their end.
  /// `out` needs room for twice `bytes` and 512 more.
  std::uint8_t* write(ByteView bytes, std::uint8_t* out);

 private:
  /// A repeat, or a literal, which has only a symbol.
  struct Token {
    std::uint16_t symbol;
    std::uint8_t length_extra;
    std::uint8_t distance_symbol;
    std::uint16_t distance_extra;
    std::uint16_t again;  ///< How many more times it is written.
  };
  struct Repeat {
    int begin = 0;
    int end = 0;
    int distance = 0;
  };

  void find_marks();
  void link_marks();
  Repeat repeat_of(std::uint32_t mark, std::uint32_t other, int from) const;
  Repeat longest_repeat(std::uint32_t mark, int from) const;
  void choose_tokens();
  void add_zeros(int begin, int end);
  /// Returns where the few that are left begin.
  int add_many_zeros(int begin, int end);
  void add_repeat(const Repeat& repeat, int times = 1);
  std::uint8_t* write_tokens(std::uint8_t* out) const;

  Simd simd_ = best_simd();
  ByteView bytes_;
  std::vector<int> places_;  ///< Of the marks, which count from 1. The end of the bytes follows them, several times.
  std::uint32_t end_mark_ = 0;
  std::vector<std::uint32_t> latest_;   ///< The mark for each hash.
  std::vector<std::uint32_t> earlier_;  ///< For each mark, the one before it with the same hash, or 0.
  std::unique_ptr<Token[]> tokens_;
  std::size_t token_room_ = 0;
  Token* next_token_ = nullptr;
  std::array<std::uint32_t, 30> distance_counts_{};
};

}  // namespace offstage::image

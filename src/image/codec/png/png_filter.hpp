#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "base/bytes.hpp"
#include "base/simd.hpp"
#include "image/bitmap.hpp"

/// The arithmetic on a PNG's rows.
namespace offstage::image {

/// How a byte is predicted from its neighbours. The numbers are those in the file.
enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

/// A row of samples and the row above it. Zeros lie before each and slack after, so no loop has a special first or
/// last pixel.
class RowPair {
 public:
  static constexpr std::size_t margin = 32;

  /// Both rows become zeros. `pixel_bytes` is rounded up to a whole byte, and at most 8.
  void reset(std::size_t row_bytes, int pixel_bytes) {
    row_bytes_ = row_bytes;
    pixel_bytes_ = pixel_bytes;
    current_.assign(row_bytes + 2 * margin, 0);
    above_.assign(row_bytes + 2 * margin, 0);
  }
  /// The current row becomes the one above.
  void advance() { std::swap(current_, above_); }

  std::span<std::uint8_t> current() { return {current_.data() + margin, row_bytes_}; }
  ByteView current() const { return {current_.data() + margin, row_bytes_}; }
  ByteView above() const { return {above_.data() + margin, row_bytes_}; }
  int pixel_bytes() const { return pixel_bytes_; }

 private:
  Bytes current_;
  Bytes above_;
  std::size_t row_bytes_ = 0;
  int pixel_bytes_ = 0;
};

/// Writes what Paeth's prediction misses of a row that is not empty. With 3 `channels` it leaves out alpha.
void filter_row(std::span<const Rgba8> row, const Rgba8* above, int channels, std::uint8_t* residues, Simd simd);
/// Rebuilds the current row.
void unfilter_row(PngFilter filter, const std::uint8_t* residues, RowPair& rows, Simd simd);

}  // namespace offstage::image

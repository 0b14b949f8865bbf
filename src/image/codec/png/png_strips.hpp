#pragma once

#include <optional>
#include <vector>

#include "base/digest.hpp"
#include "base/system/thread_pool.hpp"
#include "image/bitmap.hpp"
#include "image/codec/deflate/strip_deflater.hpp"

namespace offstage::image {

/// Writes `count` rows from `top` as a PNG holds them before they are deflated. `channels` is 3 or 4.
void filter_rows(const Bitmap& bitmap, int top, int count, int channels, std::vector<Rgba8>& scratch,
                 std::uint8_t* lines);

/// Converts, filters and deflates a PNG's rows in strips that fit the CPU's cache. A strip that is as it was in
/// the last picture, like most of a template, is not worked again. Neither that nor the threads change a byte.
class PngStrips {
 public:
  /// The zlib stream replaces what `stream` holds.
  void deflate(const Bitmap& bitmap, int channels, ThreadPool* pool, Bytes& stream);

 private:
  struct Strip {
    DeflatedStrip deflated;
    std::optional<Digest> source;
    unsigned misses = 0;  ///< In a row.
  };
  /// What one thread works with.
  struct Scratch {
    std::vector<Rgba8> rows;
    Bytes lines;
    StripDeflater deflater;
  };

  static void update(Strip& strip, const Bitmap& bitmap, int top, int count, int channels, Scratch& scratch);

  std::vector<Strip> strips_;
  std::vector<Scratch> scratch_;
};

}  // namespace offstage::image

#include "image/png_writer.hpp"

#include <algorithm>
#include <cstring>

#include "image/alpha.hpp"
#include "image/png_chunks.hpp"

namespace offstage::image {
namespace {

/// Rows are converted, filtered and compressed in strips that fit the processor's cache.
constexpr std::size_t png_strip_bytes = std::size_t{256} * 1024;

}  // namespace

void append_png_header(Bytes& file, PixelSize size, int channels) {
  constexpr std::uint8_t depth = 8;
  const std::uint8_t kind = channels == 3 ? 2 : 6;
  Bytes header;
  append_big_endian(header, size.width);
  append_big_endian(header, size.height);
  header.insert(header.end(), {depth, kind, 0, 0, 0});
  append_png_signature(file);
  append_png_chunk(file, {"IHDR", header});
}

void to_samples(std::span<const Rgba8> pixels, int channels, std::uint8_t* samples) {
  if (channels == 3) {
    drop_alpha(pixels, samples, best_simd());
  } else {
    std::memcpy(samples, pixels.data(), pixels.size_bytes());
    unpremultiply({reinterpret_cast<Rgba8*>(samples), pixels.size()});
  }
}

ByteView PngWriter::deflate_rows(const Bitmap& bitmap, int channels, Effort effort) {
  const std::size_t line_bytes = 1 + static_cast<std::size_t>(bitmap.width()) * channels;
  const int strip_rows = std::min(bitmap.height(), static_cast<int>(png_strip_bytes / line_bytes) + 1);
  rows_.reset(line_bytes - 1, channels);
  strip_.resize(line_bytes * strip_rows);
  deflater_.start(line_bytes * bitmap.height(), effort);
  for (int top = 0; top < bitmap.height(); top += strip_rows) {
    std::uint8_t* line = strip_.data();
    for (int y = top; y < std::min(top + strip_rows, bitmap.height()); ++y, line += line_bytes) {
      to_samples(bitmap.row(y), channels, rows_.current().data());
      line[0] = static_cast<std::uint8_t>(PngFilter::paeth);
      filter_row(PngFilter::paeth, rows_, line + 1, best_simd());
      rows_.advance();
    }
    deflater_.add({strip_.data(), line});
  }
  return deflater_.finish();
}

ByteView PngWriter::compress(const Bitmap& bitmap, int channels, Compression compression) {
  if (compression == Compression::small) return deflate_rows(bitmap, channels, Effort::thorough);
  const ByteView quick = deflate_rows(bitmap, channels, Effort::quick);
  // Gradients and text are nearly all repeats. There the quick search leaves a file two fifths larger than libpng's,
  // and a better search is at its cheapest.
  constexpr std::size_t too_small_to_matter = std::size_t{16} * 1024;
  const bool mostly_repeats = quick.size() < bitmap.pixels().size() * channels / 10;
  return mostly_repeats && quick.size() > too_small_to_matter ? deflate_rows(bitmap, channels, Effort::moderate)
                                                              : quick;
}

ByteView PngWriter::write(const Bitmap& bitmap, int channels, Compression compression) {
  const ByteView data = compress(bitmap, channels, compression);
  file_.clear();
  // Some to spare, so that a slightly larger frame does not allocate.
  if (file_.capacity() < data.size() + 64) file_.reserve(2 * data.size() + 64);
  append_png_header(file_, bitmap.size(), channels);
  append_png_chunk(file_, {"IDAT", data});
  append_png_chunk(file_, {"IEND", {}});
  return file_;
}

}  // namespace offstage::image

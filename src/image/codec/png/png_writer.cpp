#include "image/codec/png/png_writer.hpp"

#include "image/codec/deflate/deflate.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/signature.hpp"

namespace offstage::image {

void append_png_header(Bytes& file, PixelSize size, int channels) {
  constexpr std::uint8_t depth = 8;
  const std::uint8_t kind = channels == 3 ? 2 : 6;
  Bytes header;
  append_big_endian(header, size.width);
  append_big_endian(header, size.height);
  header.insert(header.end(), {depth, kind, 0, 0, 0});
  append_png_signature(file);
  append_png_chunk(file, {"IHDR", header});
  append_png_chunk(file, {png_signature_chunk, as_bytes(signature_word)});
}

ByteView PngWriter::compress(const Bitmap& bitmap, int channels, Compression compression, ThreadPool* pool) {
  if (compression == Compression::fast) {
    strips_.deflate(bitmap, channels, pool, stream_);
    return stream_;
  }
  Bytes lines((1 + static_cast<std::size_t>(bitmap.width()) * channels) * bitmap.height());
  std::vector<Rgba8> rows;
  filter_rows(bitmap, 0, bitmap.height(), channels, rows, lines.data());
  return stream_ = deflated(lines, Effort::thorough);
}

ByteView PngWriter::write(const Bitmap& bitmap, int channels, Compression compression, ThreadPool* pool) {
  const ByteView data = compress(bitmap, channels, compression, pool);
  file_.clear();
  // Some to spare, so that a slightly larger frame does not allocate.
  if (file_.capacity() < data.size() + 128) file_.reserve(2 * data.size() + 128);
  append_png_header(file_, bitmap.size(), channels);
  append_png_chunk(file_, {"IDAT", data});
  append_png_chunk(file_, {"IEND", {}});
  return file_;
}

}  // namespace offstage::image

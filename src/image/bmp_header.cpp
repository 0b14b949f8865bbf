#include "image/bmp_header.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "image/reading.hpp"

namespace offstage::image {
namespace {

/// Places in the file.
namespace bmp_at {
constexpr std::size_t pixel_offset = 10;
constexpr std::size_t header = 14;
constexpr std::size_t width = 18;
constexpr std::size_t height = 22;
constexpr std::size_t planes = 26;
constexpr std::size_t depth = 28;
constexpr std::size_t compression = 30;
constexpr std::size_t masks = 54;
}  // namespace bmp_at

constexpr std::size_t os2_header_bytes = 12;
constexpr std::size_t version_4_header_bytes = 108;

ByteView bmp_part(ByteView file, std::size_t start, std::size_t count) {
  if (start + count > file.size()) throw cut_off("BMP");
  return file.subspan(start, count);
}

void put_bmp_bytes(Bytes& file, std::size_t start, ByteView bytes) {
  std::ranges::copy(bytes, std::span(file).subspan(start).begin());
}

void put_bmp_number(Bytes& file, std::size_t start, std::size_t value) {
  for (std::size_t i = 0; i < 4; ++i) file[start + i] = static_cast<std::uint8_t>(value >> (8 * i));
}

/// Returns where the fields end in `file`.
std::size_t copy_bmp_fields(ByteView file, std::size_t header_bytes, Bytes& plain) {
  const auto copy = [&](std::size_t from, std::size_t to, std::size_t count) {
    put_bmp_bytes(plain, to, bmp_part(file, from, count));
  };
  const std::size_t end = bmp_at::header + header_bytes;
  copy(0, 0, bmp_at::pixel_offset);
  put_bmp_number(plain, bmp_at::header, version_4_header_bytes);
  if (header_bytes == os2_header_bytes) {
    copy(bmp_at::width, bmp_at::width, 2);
    copy(bmp_at::width + 2, bmp_at::height, 2);
    copy(bmp_at::width + 4, bmp_at::planes, 4);
    return end;
  }
  copy(bmp_at::width, bmp_at::width, bmp_at::masks - bmp_at::width);
  constexpr unsigned bit_fields = 3;
  const bool has_masks = little_endian(file.subspan(bmp_at::compression, 4)) == bit_fields;
  if (!has_masks && header_bytes < version_4_header_bytes) return end;
  // Three masks follow a header that has no room for them. The fourth is alpha's.
  const std::size_t mask_bytes = header_bytes < 56 ? 12 : 16;
  copy(bmp_at::masks, bmp_at::masks, mask_bytes);
  return std::max(end, bmp_at::masks + mask_bytes);
}

void append_bmp_palette(ByteView stored, std::size_t color_bytes, std::size_t count, Bytes& plain) {
  if (stored.size() < color_bytes) throw damaged("BMP", "it has no palette");
  const std::size_t start = plain.size();
  plain.resize(start + 4 * count);
  for (std::size_t i = 0; i < std::min(count, stored.size() / color_bytes); ++i) {
    put_bmp_bytes(plain, start + 4 * i, stored.subspan(i * color_bytes, 3));
  }
}

}  // namespace

Bytes with_plain_bmp_header(ByteView file) {
  constexpr std::array<std::size_t, 6> known_headers{os2_header_bytes, 40, 52, 56, version_4_header_bytes, 124};
  const std::size_t header_bytes = little_endian(bmp_part(file, bmp_at::header, 4));
  if (std::ranges::count(known_headers, header_bytes) == 0) {
    throw bad_input("the BMP file is damaged, or of a kind that cannot be read: its header has {} bytes", header_bytes);
  }
  Bytes plain(bmp_at::header + version_4_header_bytes);
  const std::size_t fields_end = copy_bmp_fields(file, header_bytes, plain);
  const std::size_t pixel_offset = little_endian(file.subspan(bmp_at::pixel_offset, 4));
  if (pixel_offset < fields_end) throw damaged("BMP", "its pixels start inside its header");
  const ByteView before_pixels = bmp_part(file, fields_end, pixel_offset - fields_end);
  if (const unsigned depth = little_endian(ByteView(plain).subspan(bmp_at::depth, 2)); depth >= 1 && depth <= 8) {
    append_bmp_palette(before_pixels, header_bytes == os2_header_bytes ? 3 : 4, std::size_t{1} << depth, plain);
  }
  put_bmp_number(plain, bmp_at::pixel_offset, plain.size());
  const ByteView pixels = file.subspan(pixel_offset);
  plain.insert(plain.end(), pixels.begin(), pixels.end());
  return plain;
}

}  // namespace offstage::image

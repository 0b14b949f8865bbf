#include "image/codec/bmp_header.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

constexpr std::size_t os2_header_bytes = 12;
constexpr std::size_t version_4_header_bytes = 108;
constexpr std::size_t version_5_header_bytes = 124;

void put_bmp_bytes(Bytes& file, std::size_t start, ByteView bytes) {
  std::ranges::copy(bytes, std::span(file).subspan(start).begin());
}

void put_bmp_number(Bytes& file, std::size_t start, std::size_t value) {
  set_little_endian(std::span(file).subspan(start, 4), value);
}

/// Returns where the fields end in `file`.
std::size_t copy_bmp_fields(ByteView file, std::size_t header_bytes, Bytes& plain) {
  const auto copy = [&](std::size_t from, std::size_t to, std::size_t count) {
    put_bmp_bytes(plain, to, checked_part("BMP", file, from, count));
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
  constexpr std::array<std::size_t, 6> known_headers{os2_header_bytes,      40, 52, 56, version_4_header_bytes,
                                                     version_5_header_bytes};
  const std::size_t header_bytes = little_endian(checked_part("BMP", file, bmp_at::header, 4));
  if (std::ranges::count(known_headers, header_bytes) == 0) {
    throw bad_input("the BMP file is damaged, or of a kind that cannot be read: its header has {} bytes", header_bytes);
  }
  Bytes plain(bmp_at::header + version_4_header_bytes);
  const std::size_t fields_end = copy_bmp_fields(file, header_bytes, plain);
  const std::size_t pixel_offset = little_endian(file.subspan(bmp_at::pixel_offset, 4));
  if (pixel_offset < fields_end) throw damaged("BMP", "its pixels start inside its header");
  const ByteView before_pixels = checked_part("BMP", file, fields_end, pixel_offset - fields_end);
  if (const unsigned depth = little_endian(ByteView(plain).subspan(bmp_at::depth, 2)); depth >= 1 && depth <= 8) {
    append_bmp_palette(before_pixels, header_bytes == os2_header_bytes ? 3 : 4, std::size_t{1} << depth, plain);
  }
  put_bmp_number(plain, bmp_at::pixel_offset, plain.size());
  const ByteView pixels = file.subspan(pixel_offset);
  plain.insert(plain.end(), pixels.begin(), pixels.end());
  return plain;
}

Bytes bmp_profile(ByteView file, Warnings& warnings) {
  const auto number = [&](std::size_t start) -> std::size_t {
    return little_endian(checked_part("BMP", file, start, 4));
  };
  const std::uint32_t embedded = big_endian(as_bytes("MBED"));
  if (number(bmp_at::header) != version_5_header_bytes || number(bmp_at::color_space) != embedded) return {};
  const std::size_t start = bmp_at::header + number(bmp_at::profile_offset);
  const std::size_t size = number(bmp_at::profile_size);
  if (start + size > file.size()) {
    warnings.push_back(unusable_colors("a part of its ICC profile is missing"));
    return {};
  }
  const ByteView profile = file.subspan(start, size);
  return {profile.begin(), profile.end()};
}

}  // namespace offstage::image

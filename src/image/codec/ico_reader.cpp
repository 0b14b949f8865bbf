#include "image/codec/ico_reader.hpp"

#include <algorithm>
#include <utility>

#include "image/codec/bmp_header.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/png/png_reader.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/stb_formats.hpp"

namespace offstage::image {
namespace {

constexpr std::size_t ico_header_bytes = 6;
constexpr std::size_t ico_row_bytes = 16;

ByteView ico_part(ByteView file, std::size_t start, std::size_t count) {
  return checked_part("ICO", file, start, count);
}

/// A PNG, or a BMP without its file header, whose height counts a mask of one bit a pixel too.
struct IconEntry {
  ByteView data;
  PixelSize size;
  unsigned depth = 0;
};

/// By its own header, as the directory cannot say more than 256 and often leaves the depth out.
IconEntry icon_entry(ByteView data) {
  if (is_png(data)) {
    return {data, checked_size("ICO", big_endian(ico_part(data, 16, 4)), big_endian(ico_part(data, 20, 4))), 32};
  }
  return {data, checked_size("ICO", little_endian(ico_part(data, 4, 4)), little_endian(ico_part(data, 8, 4)) / 2),
          little_endian(ico_part(data, 14, 2))};
}

StoredPicture read_icon_bitmap(const IconEntry& entry, Reading reading) {
  const auto number = [&](std::size_t start) -> std::size_t { return little_endian(ico_part(entry.data, start, 4)); };
  const auto row_bytes = [&](std::size_t depth) { return (entry.size.width * depth + 31) / 32 * 4; };
  const std::size_t colors = number(32) == 0 && entry.depth <= 8 ? std::size_t{1} << entry.depth : number(32);
  const bool has_bit_fields = number(16) == 3 && number(0) == 40;
  const std::size_t start = number(0) + (has_bit_fields ? 12 : 0) + 4 * colors;
  const ByteView pixels = ico_part(entry.data, start, row_bytes(entry.depth) * entry.size.height);

  Bytes bmp(bmp_at::header + entry.data.size());
  std::ranges::copy(as_bytes("BM"), bmp.begin());
  std::ranges::copy(entry.data, bmp.begin() + bmp_at::header);
  set_little_endian(std::span(bmp).subspan(bmp_at::pixel_offset, 4), bmp_at::header + start);
  set_little_endian(std::span(bmp).subspan(bmp_at::height, 4), entry.size.height);
  StoredPicture picture = read_bmp(bmp, reading);

  // The mask counts only where there is no alpha.
  for (std::size_t at = 3; entry.depth == 32 && at < pixels.size(); at += 4) {
    if (pixels[at] != 0) return picture;
  }
  const ByteView mask = ico_part(entry.data, start + pixels.size(), row_bytes(1) * entry.size.height);
  for (int y = 0; !reading.is_header_only && y < entry.size.height; ++y) {
    const ByteView bits = mask.subspan(row_bytes(1) * (entry.size.height - 1 - y));
    const std::span<Rgba8> row = picture.bitmap.row(y);
    for (std::size_t x = 0; x < row.size(); ++x) row[x].alpha = (bits[x / 8] & (0x80U >> (x % 8))) != 0 ? 0 : 255;
  }
  return picture;
}

}  // namespace

bool is_ico(ByteView file) {
  if (file.size() < ico_header_bytes || little_endian(file.first(2)) != 0) return false;
  const std::uint32_t kind = little_endian(file.subspan(2, 2));
  const std::uint32_t count = little_endian(file.subspan(4, 2));
  if (kind != 2) return kind == 1 && count > 0;
  // A TGA may start as a cursor does, but then does not give the place of a picture just after the directory.
  return count > 0 && file.size() >= ico_header_bytes + ico_row_bytes &&
         little_endian(file.subspan(18, 4)) == ico_header_bytes + ico_row_bytes * count;
}

StoredPicture read_ico(ByteView file, Reading reading) {
  IconEntry best;
  for (std::size_t index = 0; index < little_endian(file.subspan(4, 2)); ++index) {
    const ByteView row = ico_part(file, ico_header_bytes + ico_row_bytes * index, ico_row_bytes);
    const IconEntry entry = icon_entry(ico_part(file, little_endian(row.last(4)), little_endian(row.subspan(8, 4))));
    if (std::pair(entry.size.area(), entry.depth) > std::pair(best.size.area(), best.depth)) best = entry;
  }
  try {
    StoredPicture picture = is_png(best.data) ? read_png(best.data, reading) : read_icon_bitmap(best, reading);
    picture.is_rounded = picture.has_more_frames = false;
    return picture;
  } catch (const Error& error) {
    throw Error(error.fault(), fmt::format("in the ICO file's largest picture: {}", error.what()));
  }
}

}  // namespace offstage::image

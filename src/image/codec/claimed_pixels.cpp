#include "image/codec/claimed_pixels.hpp"

#include <cstdlib>

#include "image/codec/game/texture_files.hpp"
#include "image/codec/gif/gif_reader.hpp"
#include "image/codec/jpeg/jpeg_reader.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/stb_formats.hpp"
#include "image/codec/tiff/tiff_file.hpp"
#include "image/codec/tiff/tiff_reader.hpp"
#include "image/codec/webp/webp_reader.hpp"

namespace offstage::image {
namespace {

struct ClaimedSize {
  std::int64_t width = 0;
  std::int64_t height = 0;
};

/// Empty, and so 0, beyond the end of the file.
ByteView header_field(ByteView file, std::size_t offset, std::size_t bytes) {
  return offset + bytes <= file.size() ? file.subspan(offset, bytes) : ByteView();
}

ClaimedSize adjacent_sides(ByteView file, std::size_t offset, std::size_t bytes, std::uint32_t (*read)(ByteView)) {
  return {read(header_field(file, offset, bytes)), read(header_field(file, offset + bytes, bytes))};
}

ClaimedSize claimed_by_webp(ByteView file) {
  constexpr std::uint32_t side_bits = 0x3FFF;
  const std::string_view chunk = as_text(header_field(file, 12, 4));
  if (chunk == "VP8X") {
    const ClaimedSize last = adjacent_sides(file, 24, 3, little_endian);
    return {last.width + 1, last.height + 1};
  }
  if (chunk == "VP8L") {
    const std::uint32_t last = little_endian(header_field(file, 21, 4));
    return {(last & side_bits) + 1, (last >> 14U & side_bits) + 1};
  }
  const ClaimedSize scaled = adjacent_sides(file, 26, 2, little_endian);
  return {scaled.width & side_bits, scaled.height & side_bits};
}

ClaimedSize claimed_by_tiff(ByteView file) {
  const TiffFile tiff(file);
  return {tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)};
}

ClaimedSize claimed_by_bmp(ByteView file) {
  const bool short_header = little_endian(header_field(file, 14, 4)) == 12;
  const auto [width, height] = adjacent_sides(file, 18, short_header ? 2 : 4, little_endian);
  return {width, std::abs(std::int64_t{static_cast<std::int32_t>(height)})};
}

/// The sides may be swapped.
ClaimedSize claimed_size(ByteView file) {
  if (is_png(file)) return adjacent_sides(file, 16, 4, big_endian);
  if (is_webp(file)) return claimed_by_webp(file);
  if (is_tiff(file)) return claimed_by_tiff(file);
  if (is_bmp(file)) return claimed_by_bmp(file);
  if (is_pvr(file)) return adjacent_sides(file, as_text(file).starts_with("PVR") ? 24 : 4, 4, little_endian);
  if (is_pkm(file)) return adjacent_sides(file, 12, 2, big_endian);
  return is_tga(file) ? adjacent_sides(file, 12, 2, little_endian) : ClaimedSize{};
}

}  // namespace

std::int64_t claimed_pixels(ByteView file) {
  if (is_jpeg(file)) return jpeg_size(file).area();
  if (is_gif(file)) return gif_size(file).area();
  const auto [width, height] = claimed_size(file);
  return height > 0 && width <= limits::picture_pixels / height ? width * height : 0;
}

}  // namespace offstage::image

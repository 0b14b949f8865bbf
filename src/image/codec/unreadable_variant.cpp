#include "image/codec/unreadable_variant.hpp"

#include "image/codec/bmp_header.hpp"
#include "image/codec/game/pvr_format.hpp"
#include "image/codec/game/texture_files.hpp"
#include "image/codec/jpeg/jpeg_reader.hpp"
#include "image/codec/jpeg/jpeg_segments.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/stb_formats.hpp"

namespace offstage::image {
namespace {

std::string_view jpeg_variant(ByteView head) {
  for (const auto& [marker, data] : jpeg_segments(head)) {
    // The others of C0 to CF are tables, or reserved.
    const bool starts_frame = marker >> 4U == 0xC && (marker == 0xC0 || marker % 4 != 0);
    if (!starts_frame || data.empty()) continue;
    if (marker % 4 == 3) return "a lossless JPEG picture";
    if ((marker & 4U) != 0) return "a hierarchical JPEG picture";
    return data.front() == 12 ? "a 12-bit JPEG picture" : "";
  }
  return {};
}

std::string_view bmp_variant(ByteView head) {
  constexpr std::uint32_t header_bytes_with_compression = 40;
  if (head.size() < bmp_at::compression + 4 ||
      little_endian(head.subspan(bmp_at::header, 4)) < header_bytes_with_compression)
    return {};
  const std::uint32_t compression = little_endian(head.subspan(bmp_at::compression, 4));
  return compression == 4 || compression == 5 ? "a JPEG or PNG picture inside a BMP" : "";
}

std::string_view pvr_variant(ByteView head) {
  constexpr std::size_t header_bytes = 52;
  if (head.size() < header_bytes) return {};
  try {
    as_text(head).starts_with("PVR") ? PvrFormat::of_version_3(head.subspan(8, 8), little_endian(head.subspan(20, 4)))
                                     : PvrFormat::of_version_2(head[16]);
    return {};
  } catch (const Error&) {
    return "a PVR texture in a pixel format such as ETC2, DXT or ASTC";
  }
}

std::string_view variant_name(ByteView head) {
  if (is_jpeg(head)) return jpeg_variant(head);
  if (is_bmp(head)) return bmp_variant(head);
  if (is_pvr(head)) return pvr_variant(head);
  return is_pkm(head) && head.size() >= 8 && big_endian(head.subspan(6, 2)) != 0 ? "an ETC2 or EAC texture" : "";
}

}  // namespace

std::optional<ForeignKind> unreadable_variant_of(ByteView head) {
  const std::string_view name = variant_name(head);
  return name.empty() ? std::nullopt : std::optional(ForeignKind{ForeignKind::Role::picture, name});
}

}  // namespace offstage::image

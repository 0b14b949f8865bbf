#include "image/codec/signature.hpp"

#include <algorithm>
#include <array>

#include "base/digest.hpp"
#include "image/codec/gif/gif_reader.hpp"
#include "image/codec/heif/heif_container.hpp"
#include "image/codec/jpeg/jpeg_reader.hpp"
#include "image/codec/jpeg/jpeg_segments.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/stb_formats.hpp"
#include "image/codec/webp/webp_reader.hpp"

namespace offstage::image {
namespace {

constexpr std::size_t jpeg_signature_start = 24;
constexpr std::size_t jpeg_signature_end = jpeg_signature_start + jpeg_signature_bytes;

std::string jpeg_signature_of(ByteView file) {
  std::string signature(signature_word);
  for (std::uint64_t hash = Digest::of(file.subspan(jpeg_signature_end)).low; signature.size() < jpeg_signature_bytes;
       hash >>= 8U) {
    signature += static_cast<char>(hash);
  }
  return signature;
}

bool is_png_metadata(const PngChunk& chunk) {
  const std::string_view text = as_text(chunk.data);
  if (chunk.type.ends_with("Xt")) return text.starts_with("XML:com.adobe.xmp") || text.starts_with("Raw profile type");
  return chunk.type == "eXIf" || chunk.type == "iCCP";
}

/// APP1 holds EXIF or XMP, APP2 a profile, and APP13 Photoshop's own.
bool is_jpeg_metadata(const JpegSegment& segment) {
  return segment.marker == 0xE1 || segment.marker == 0xE2 || segment.marker == 0xED;
}

}  // namespace

bool has_signature(ByteView file) {
  // The headers that come before it are offstage's own, so their lengths are known.
  const auto has_word_at = [&](std::size_t offset) {
    return offset < file.size() && as_text(file).substr(offset).starts_with(signature_word);
  };
  if (is_png(file)) return has_word_at(41) && as_text(file).substr(37).starts_with(png_signature_chunk);
  if (is_jpeg(file)) {
    return has_word_at(jpeg_signature_start) && file.size() > jpeg_signature_end &&
           as_text(file).substr(jpeg_signature_start).starts_with(jpeg_signature_of(file));
  }
  if (is_gif(file)) return has_word_at(53) && as_text(file).substr(41).starts_with(gif_signature_application);
  return (is_webp(file) || is_avif(file) || is_bmp(file) || is_tga(file)) && as_text(file).ends_with(signature_word);
}

void sign_jpeg(std::span<std::uint8_t> file) {
  std::ranges::copy(jpeg_signature_of(file), file.subspan(jpeg_signature_start).begin());
}

bool has_metadata(ByteView file) {
  if (is_png(file)) return std::ranges::any_of(read_png_chunks(file), is_png_metadata);
  if (is_jpeg(file)) return std::ranges::any_of(jpeg_segments(file), is_jpeg_metadata);
  const std::string_view text = as_text(file);
  if (is_gif(file)) return text.find("XMP DataXMP") != text.npos || text.find("ICCRGBG1012") != text.npos;
  if (is_avif(file)) {
    const std::string_view boxes = text.substr(0, text.find("mdat"));
    return std::ranges::any_of(std::array{"Exif", "application/rdf+xml", "colrprof", "colrrICC"},
                               [&](const char* tag) { return boxes.find(tag) != std::string_view::npos; });
  }
  constexpr unsigned profile_exif_and_xmp = 0x2C;
  return is_webp(file) && file.size() > 20 && text.substr(12, 4) == "VP8X" && (file[20] & profile_exif_and_xmp) != 0;
}

}  // namespace offstage::image

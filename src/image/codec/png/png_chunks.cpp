#include "image/codec/png/png_chunks.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <utility>

#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";
/// A chunk's length, type and checksum.
constexpr std::size_t chunk_frame_bytes = 12;

std::uint32_t chunk_checksum(ByteView type_and_data) {
  return libdeflate_crc32(0, type_and_data.data(), type_and_data.size());
}

bool is_ascii_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool makes_pixels(std::string_view type) {
  return type == "IDAT" || type == "fdAT" || type == "PLTE" || type == "tRNS";
}

void append_bytes(Bytes& file, ByteView bytes) { file.insert(file.end(), bytes.begin(), bytes.end()); }

}  // namespace

bool is_png(ByteView file) { return as_text(file).starts_with(png_signature.substr(0, 4)); }

std::vector<PngChunk> read_png_chunks(ByteView file, Warnings* warnings) {
  if (file.size() < png_signature.size()) throw cut_off("PNG");
  if (!as_text(file).starts_with(png_signature)) throw damaged("PNG", "its signature is wrong, as if copied as text");
  ByteView rest = file.subspan(png_signature.size());
  std::vector<PngChunk> chunks;
  const auto warn = [&](std::string message) {
    // One of a file's faults is enough to tell, and there may be millions.
    if (warnings != nullptr && warnings->empty()) warnings->push_back(std::move(message));
  };
  bool has_pixels = false;
  for (std::string_view type; type != "IEND";) {
    type = rest.size() < 8 ? "" : as_text(rest.subspan(4, 4));
    const bool has_name = std::all_of(type.begin(), type.end(), is_ascii_letter);
    const std::size_t size = type.empty() ? 0 : big_endian(rest.first(4));
    if (!has_name || chunk_frame_bytes + size > rest.size()) {
      if (!has_pixels || makes_pixels(type)) throw has_name ? cut_off("PNG") : damaged("PNG", "a chunk has no name");
      warn(ends_early("PNG"));
      break;
    }
    if (chunk_checksum(rest.subspan(4, 4 + size)) == big_endian(rest.subspan(8 + size, 4))) {
      chunks.push_back({type, rest.subspan(8, size)});
    } else {
      const std::string cause = fmt::format("the checksum of its {} chunk is wrong", type);
      if (chunks.empty() || makes_pixels(type)) throw damaged("PNG", cause);
      warn(cause + ", so that is not used");
    }
    has_pixels = has_pixels || type == "IDAT";
    rest = rest.subspan(chunk_frame_bytes + size);
  }
  return chunks;
}

void append_png_signature(Bytes& file) { append_bytes(file, as_bytes(png_signature)); }

void append_png_chunk(Bytes& file, const PngChunk& chunk) {
  append_big_endian(file, static_cast<std::uint32_t>(chunk.data.size()));
  const std::size_t start = file.size();
  append_bytes(file, as_bytes(chunk.type));
  append_bytes(file, chunk.data);
  append_big_endian(file, chunk_checksum(ByteView(file).subspan(start)));
}

void append_big_endian(Bytes& bytes, std::uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

}  // namespace offstage::image

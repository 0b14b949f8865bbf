#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "image/codec/warnings.hpp"

/// The container of a PNG file: a signature, then chunks with checksums.
namespace offstage::image {

/// Points into the file that it was read from.
struct PngChunk {
  std::string_view type;
  ByteView data;
};

bool is_png(ByteView file);

/// Every chunk up to and with IEND. One that is cut off or fails its checksum is bad input if the pixels need it, and
/// else is left out with a warning.
std::vector<PngChunk> read_png_chunks(ByteView file, Warnings* warnings = nullptr);

void append_png_signature(Bytes& file);
void append_png_chunk(Bytes& file, const PngChunk& chunk);
void append_big_endian(Bytes& bytes, std::uint32_t value);

}  // namespace offstage::image

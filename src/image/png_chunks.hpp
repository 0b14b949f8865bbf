#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

/// The container of a PNG file: a signature, then chunks with checksums.
namespace offstage::image {

/// Points into the file that it was read from.
struct PngChunk {
  std::string_view type;
  ByteView data;
};

bool is_png(ByteView file);

/// Every chunk up to and with IEND. A wrong checksum or an early end is bad input.
std::vector<PngChunk> read_png_chunks(ByteView file);

void append_png_signature(Bytes& file);
void append_png_chunk(Bytes& file, const PngChunk& chunk);
void append_big_endian(Bytes& bytes, std::uint32_t value);

}  // namespace offstage::image

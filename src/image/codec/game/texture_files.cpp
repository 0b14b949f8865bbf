#include "image/codec/game/texture_files.hpp"

#include <algorithm>
#include <bit>

#include "image/codec/game/pvr_format.hpp"
#include "image/codec/game/texture_blocks.hpp"
#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

constexpr std::size_t pvr_header_bytes = 52;
constexpr std::size_t pkm_header_bytes = 16;
constexpr std::string_view pvr3_signature = "PVR\3";

std::uint32_t word_at(ByteView bytes, std::size_t offset) { return little_endian(bytes.subspan(offset, 4)); }

/// What the headers of both versions say.
struct PvrHeader {
  PvrFormat format;
  PixelSize size;
  std::uint32_t levels = 1;
  bool has_one_surface = true;
  Orientation orientation{};
  Alpha alpha = Alpha::straight;
  ByteView data{};

  /// Of the largest `count` levels of one surface.
  std::size_t bytes_in_levels(std::uint32_t count) const {
    const auto all =
        static_cast<std::uint32_t>(std::bit_width(static_cast<unsigned>(std::max(size.width, size.height))));
    std::size_t sum = 0;
    for (std::uint32_t level = 0; level < std::clamp(count, 1U, all); ++level) {
      sum += format.bytes({std::max(size.width >> level, 1), std::max(size.height >> level, 1)});
    }
    return sum;
  }
};

PvrHeader read_pvr2_header(ByteView file) {
  constexpr std::uint32_t flipped = 0x10000;
  constexpr std::uint32_t cube_or_volume = 0x5000;
  const std::uint32_t flags = word_at(file, 16);
  PvrHeader header{PvrFormat::of_version_2(flags & 0xFF), checked_size("PVR", word_at(file, 8), word_at(file, 4))};
  header.levels = word_at(file, 12) + 1;
  header.has_one_surface = word_at(file, 48) <= 1 && (flags & cube_or_volume) == 0;
  header.orientation.mirrors_y = (flags & flipped) != 0;
  header.data = file.subspan(pvr_header_bytes);
  const std::size_t stated = word_at(file, 20);
  if (stated > header.data.size()) throw cut_off("PVR");
  if (stated > 0) header.data = header.data.first(stated);
  return header;
}

/// Each entry is an owner's signature, a key, a length and that many bytes.
Orientation pvr3_orientation(ByteView metadata) {
  constexpr std::size_t entry_header_bytes = 12;
  constexpr std::uint32_t orientation_key = 3;
  while (metadata.size() >= entry_header_bytes) {
    const ByteView rest = metadata.subspan(entry_header_bytes);
    const std::size_t length = word_at(metadata, 8);
    if (length > rest.size()) break;
    if (as_text(metadata).starts_with(pvr3_signature) && word_at(metadata, 4) == orientation_key && length >= 2) {
      return {.mirrors_x = rest[0] != 0, .mirrors_y = rest[1] != 0};
    }
    metadata = rest.subspan(length);
  }
  return {};
}

PvrHeader read_pvr3_header(ByteView file) {
  constexpr std::uint32_t premultiplied_flag = 2;
  PvrHeader header{PvrFormat::of_version_3(file.subspan(8, 8), word_at(file, 20)),
                   checked_size("PVR", word_at(file, 28), word_at(file, 24))};
  header.levels = word_at(file, 44);
  header.has_one_surface = std::max({word_at(file, 32), word_at(file, 36), word_at(file, 40)}) <= 1;
  if ((word_at(file, 4) & premultiplied_flag) != 0) header.alpha = Alpha::premultiplied;
  const ByteView rest = file.subspan(pvr_header_bytes);
  const std::size_t metadata_bytes = word_at(file, 48);
  if (metadata_bytes > rest.size()) throw cut_off("PVR");
  header.orientation = pvr3_orientation(rest.first(metadata_bytes));
  header.data = rest.subspan(metadata_bytes);
  return header;
}

/// Stray bytes and uncounted levels may follow the pixels, but whole rows or columns mean that the size is wrong.
void check_pvr_length(const PvrHeader& header) {
  const auto [width, height] = header.size;
  const std::size_t needed = header.bytes_in_levels(header.levels);
  const std::size_t held = header.data.size();
  if (held < needed) {
    throw bad_input("the PVR file is cut off, or its size is wrong: {} x {} takes {} bytes, but it holds {}", width,
                    height, needed, held);
  }
  if (held == needed || !header.has_one_surface || header.levels > 1 || held == header.bytes_in_levels(~0U)) return;
  const std::size_t spare = held - needed;
  if (spare % header.format.bytes({width, 1}) == 0 || spare % header.format.bytes({1, height}) == 0) {
    throw bad_input("the PVR file's size disagrees with its data: {} x {} takes {} bytes, but it holds {}", width,
                    height, needed, held);
  }
}

}  // namespace

bool is_pvr(ByteView head) {
  if (as_text(head).starts_with(pvr3_signature)) return true;
  // Version 2 has its signature at the end of its header, and starts with the header's length.
  if (head.size() >= 48) return as_text(head).substr(44).starts_with("PVR!");
  return head.size() >= 4 && word_at(head, 0) == pvr_header_bytes;
}

StoredPicture read_pvr(ByteView file, Reading reading) {
  if (file.size() < pvr_header_bytes) throw cut_off("PVR");
  const PvrHeader header = as_text(file).starts_with(pvr3_signature) ? read_pvr3_header(file) : read_pvr2_header(file);
  check_pvr_length(header);
  return {.size = header.size,
          .bitmap = reading.is_header_only ? reading.bitmap({}) : header.format.decode(header.data, header.size),
          .orientation = header.orientation,
          .alpha = header.alpha};
}

bool is_pkm(ByteView head) { return as_text(head).starts_with("PKM 10") || as_text(head).starts_with("PKM 20"); }

StoredPicture read_pkm(ByteView file, Reading reading) {
  if (file.size() < pkm_header_bytes) throw cut_off("PKM");
  const auto number_at = [&](std::size_t offset) { return static_cast<int>(big_endian(file.subspan(offset, 2))); };
  if (const int type = number_at(6); type != 0) {
    throw bad_input("the PKM file's pixel format, ETC2 or EAC (type {}), is not supported; only ETC1 is", type);
  }
  const PixelSize padded{number_at(8), number_at(10)};
  const PixelSize size = checked_size("PKM", number_at(12), number_at(14));
  if (size.width > padded.width || size.height > padded.height) {
    throw bad_input("the PKM file's size, {} x {}, disagrees with its blocks, which cover {} x {}", size.width,
                    size.height, padded.width, padded.height);
  }
  const ByteView blocks = file.subspan(pkm_header_bytes);
  if (blocks.size() < etc1_bytes(padded)) {
    throw bad_input("the PKM file is cut off, or its size is wrong: {} x {} takes {} bytes, but it holds {}",
                    padded.width, padded.height, etc1_bytes(padded), blocks.size());
  }
  return {size, reading.is_header_only ? reading.bitmap({}) : decode_etc1(blocks, size, padded.width)};
}

}  // namespace offstage::image

#include "image/gif_check.hpp"

#include <array>
#include <cstdint>

#include "image/reading.hpp"

namespace offstage::image {
namespace {

class GifCursor {
 public:
  explicit GifCursor(ByteView file) : rest_(file) {}

  ByteView take(std::size_t count) {
    if (count > rest_.size()) throw cut_off("GIF");
    const ByteView part = rest_.first(count);
    rest_ = rest_.subspan(count);
    return part;
  }
  unsigned byte() { return take(1)[0]; }
  unsigned word() { return little_endian(take(2)); }

  void skip_palette(unsigned flags) {
    if ((flags & 0x80) != 0) take(std::size_t{6} << (flags & 7));
  }

  Bytes joined_blocks() {
    Bytes data;
    for (unsigned size = byte(); size != 0; size = byte()) {
      const ByteView block = take(size);
      data.insert(data.end(), block.begin(), block.end());
    }
    return data;
  }

 private:
  ByteView rest_;
};

/// How many pixels an LZW stream gives. Only the length of each code's string is followed.
std::int64_t lzw_pixel_count(ByteView data, unsigned root_bits) {
  constexpr unsigned most_bits = 12;
  if (root_bits >= most_bits) throw damaged("GIF", "its code size is too large");
  const unsigned clear = 1U << root_bits;
  std::array<int, 1U << most_bits> lengths{};
  lengths.fill(1);
  unsigned bits = root_bits + 1;
  unsigned next = clear + 2;
  int previous = 0;
  std::int64_t count = 0;
  for (std::size_t at = 0; at + bits <= data.size() * 8;) {
    const ByteView from = data.subspan(at / 8);
    const unsigned code = little_endian(from.size() > 3 ? from.first(3) : from) >> (at % 8) & ((1U << bits) - 1);
    at += bits;
    if (code == clear + 1) break;
    if (code == clear) {
      bits = root_bits + 1;
      next = clear + 2;
      previous = 0;
      continue;
    }
    if (previous != 0 && next < lengths.size()) lengths[next++] = previous + 1;
    if (code >= next) throw damaged("GIF", "its compressed data is corrupt");
    if (next == 1U << bits && bits < most_bits) ++bits;
    previous = lengths[code];
    count += previous;
  }
  return count;
}

void check_gif_frame(GifCursor& cursor, bool is_first) {
  cursor.take(4);
  const std::int64_t width = cursor.word();
  const std::int64_t height = cursor.word();
  cursor.skip_palette(cursor.byte());
  const unsigned root_bits = cursor.byte();
  const Bytes data = cursor.joined_blocks();
  if (is_first && lzw_pixel_count(data, root_bits) < width * height) throw damaged("GIF", "pixels are missing");
}

}  // namespace

int check_gif(ByteView file) {
  GifCursor cursor(file);
  cursor.take(6);
  const unsigned width = cursor.word();
  const unsigned height = cursor.word();
  checked_size("GIF", width, height);
  cursor.skip_palette(cursor.take(3)[0]);

  int frames = 0;
  for (unsigned kind = cursor.byte(); kind != ';'; kind = cursor.byte()) {
    if (kind == ',') {
      check_gif_frame(cursor, frames++ == 0);
    } else if (kind == '!') {
      cursor.byte();
      cursor.joined_blocks();
    } else if (kind != 0) {
      throw damaged("GIF", "it has a block of an unknown kind");
    }
  }
  if (frames == 0) throw damaged("GIF", "it has no frame");
  return frames;
}

}  // namespace offstage::image

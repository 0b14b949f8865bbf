#include "image/codec/png/apng_writer.hpp"

#include "image/codec/png/png_chunks.hpp"

namespace offstage::image {
namespace {

Bytes big_endian_words(std::initializer_list<std::int64_t> words) {
  Bytes bytes;
  for (const std::int64_t word : words) append_big_endian(bytes, static_cast<std::uint32_t>(word));
  return bytes;
}

/// Control and data chunks are numbered in one sequence, in which the first frame's IDAT has no place.
std::int64_t control_number(const FrameSlot& slot) { return slot.is_first() ? 0 : 2 * slot.index - 1; }

void append_frame_control(Bytes& file, const FrameSlot& slot, const PixelRect& area) {
  constexpr std::uint8_t leave_in_place = 0;
  constexpr std::uint8_t replace_pixels = 0;
  const DelayFraction delay = apng_delay(slot.seconds);
  Bytes control = big_endian_words({control_number(slot), area.width, area.height, area.x, area.y,
                                    std::int64_t{delay.numerator} << 16 | delay.denominator});
  control.push_back(leave_in_place);
  control.push_back(replace_pixels);
  append_png_chunk(file, {"fcTL", control});
}

}  // namespace

void append_apng_frame(Bytes& file, const FrameInMovie& movie, int channels, Compression compression, PngWriter& png) {
  const Bitmap& bitmap = movie.frame->bitmap;
  if (movie.slot.is_first()) {
    append_png_header(file, bitmap.size(), channels);
    append_png_chunk(file, {"acTL", big_endian_words({movie.slot.count, movie.slot.plays})});
    append_frame_control(file, movie.slot, PixelRect::of(bitmap.size()));
    append_png_chunk(file, {"IDAT", png.compress(bitmap, channels, compression)});
  } else {
    const PixelRect area = changed_area(movie.before->bitmap, bitmap);
    const ByteView rows = png.compress(bitmap.cropped(area), channels, compression);
    Bytes data = big_endian_words({control_number(movie.slot) + 1});
    data.insert(data.end(), rows.begin(), rows.end());
    append_frame_control(file, movie.slot, area);
    append_png_chunk(file, {"fdAT", data});
  }
  if (movie.slot.is_last()) append_png_chunk(file, {"IEND", {}});
}

}  // namespace offstage::image

#include "image/codec/game/pvr_format.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

#include "image/codec/game/texture_blocks.hpp"
#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

using Coding = PvrFormat::Coding;
constexpr std::array<char, 4> rgba_letters{'r', 'g', 'b', 'a'};
constexpr std::array<char, 4> rgb_letters{'r', 'g', 'b'};

Error unsupported_pvr_format(std::string_view name) {
  return bad_input("the PVR file's pixel format, {}, is not supported; save it uncompressed, or as PVRTC or ETC1",
                   name);
}

std::string compressed_format_name(std::uint32_t number) {
  if (number == 4 || number == 5) return "PVRTC-II";
  if (number >= 7 && number <= 11) return fmt::format("DXT{}", number - 6);
  if (number >= 22 && number <= 24) return "ETC2";
  if (number >= 27 && number <= 50) return "ASTC";
  return fmt::format("number {}", number);
}

int bits_in_pixel(const PvrFormat& format) { return std::accumulate(format.bits.begin(), format.bits.end(), 0); }

/// Channels of whole bytes follow one another. Others share one number, the first in its top bits.
bool is_packed(const PvrFormat& format) {
  return std::ranges::any_of(format.bits, [](int bits) { return bits % 8 != 0; });
}

bool is_readable(const PvrFormat& format) {
  for (std::size_t i = 0; i < 4; ++i) {
    const bool is_known = std::string_view("rgbalix").find(format.letters[i]) != std::string_view::npos;
    if (format.bits[i] > 16 || (format.bits[i] > 0 && !is_known)) return false;
  }
  return bits_in_pixel(format) % 8 == 0;
}

/// Reads one channel out of a pixel's bytes, taken as a little-endian number.
class PlainChannel {
 public:
  PlainChannel(char letter, int shift, int bits) : letter_(letter), shift_(shift), top_((1U << bits) - 1) {
    for (unsigned level = 0; level <= top_; ++level) {
      bytes_.push_back(static_cast<std::uint8_t>((510 * level + top_) / (2 * top_)));
    }
  }

  void put(std::uint64_t stored, Rgba8& pixel) const {
    const std::uint8_t byte = bytes_[stored >> shift_ & top_];
    const bool is_grey = letter_ == 'l' || letter_ == 'i';
    if (letter_ == 'r' || is_grey) pixel.red = byte;
    if (letter_ == 'g' || is_grey) pixel.green = byte;
    if (letter_ == 'b' || is_grey) pixel.blue = byte;
    if (letter_ == 'a') pixel.alpha = byte;
  }

 private:
  char letter_;
  int shift_;
  unsigned top_;
  std::vector<std::uint8_t> bytes_;
};

StraightBitmap decode_plain(const PvrFormat& format, ByteView data, PixelSize size) {
  StraightBitmap bitmap(size);
  if (format.letters == rgba_letters && format.bits == std::array{8, 8, 8, 8}) {
    std::memcpy(bitmap.pixels().data(), data.data(), bitmap.pixels().size_bytes());
    return bitmap;
  }
  const int total = bits_in_pixel(format);
  std::vector<PlainChannel> channels;
  for (int i = 0, before = 0; i < 4; before += format.bits[i++]) {
    const int bits = format.bits[i];
    if (bits > 0) channels.emplace_back(format.letters[i], is_packed(format) ? total - before - bits : before, bits);
  }
  auto next = data.begin();
  for (Rgba8& result : bitmap.pixels()) {
    std::uint64_t stored = 0;
    for (int shift = 0; shift < total; shift += 8) stored |= std::uint64_t{*next++} << shift;
    Rgba8 pixel{0, 0, 0, 255};
    for (const PlainChannel& channel : channels) channel.put(stored, pixel);
    result = pixel;
  }
  return bitmap;
}

}  // namespace

PvrFormat PvrFormat::of_version_2(std::uint32_t code) {
  constexpr std::uint32_t first_code = 0x10;
  constexpr std::array<PvrFormat, 12> formats{{{Coding::plain, rgba_letters, {4, 4, 4, 4}},
                                               {Coding::plain, rgba_letters, {5, 5, 5, 1}},
                                               {Coding::plain, rgba_letters, {8, 8, 8, 8}},
                                               {Coding::plain, rgb_letters, {5, 6, 5}},
                                               {Coding::plain, {'r', 'g', 'b', 'x'}, {5, 5, 5, 1}},
                                               {Coding::plain, rgb_letters, {8, 8, 8}},
                                               {Coding::plain, {'l'}, {8}},
                                               {Coding::plain, {'l', 'a'}, {8, 8}},
                                               {Coding::pvrtc2, rgba_letters},
                                               {Coding::pvrtc4, rgba_letters},
                                               {Coding::plain, {'b', 'g', 'r', 'a'}, {8, 8, 8, 8}},
                                               {Coding::plain, {'a'}, {8}}}};
  if (code - first_code < formats.size()) return formats[code - first_code];
  if (code == 0x0C || code == 0x0D) return {code == 0x0C ? Coding::pvrtc2 : Coding::pvrtc4, rgba_letters};
  if (code == 0x36) return {Coding::etc1};
  throw unsupported_pvr_format(fmt::format("code 0x{:02X}", code));
}

PvrFormat PvrFormat::of_version_3(ByteView eight_bytes, std::uint32_t channel_type) {
  if (little_endian(eight_bytes.last(4)) == 0) {
    const std::uint32_t number = little_endian(eight_bytes.first(4));
    if (number < 4) return {number < 2 ? Coding::pvrtc2 : Coding::pvrtc4, number % 2 == 1 ? rgba_letters : rgb_letters};
    if (number == 6) return {Coding::etc1};
    throw unsupported_pvr_format(compressed_format_name(number));
  }
  PvrFormat format;
  std::string name;
  for (std::size_t i = 0; i < 4; ++i) {
    const char letter = format.letters[i] = static_cast<char>(eight_bytes[i]);
    format.bits[i] = eight_bytes[4 + i];
    if (format.bits[i] > 0) name += fmt::format("{}{}", letter >= 'a' && letter <= 'z' ? letter : '?', format.bits[i]);
  }
  constexpr std::uint32_t first_float_type = 12;
  if (channel_type >= first_float_type) throw unsupported_pvr_format(name + " in floating point");
  if (channel_type % 2 == 1) throw unsupported_pvr_format(name + " with signs");
  if (!is_readable(format)) throw unsupported_pvr_format(name);
  return format;
}

std::size_t PvrFormat::bytes(PixelSize size) const {
  if (coding == Coding::plain) return static_cast<std::size_t>(size.area() * bits_in_pixel(*this) / 8);
  return coding == Coding::etc1 ? etc1_bytes(size) : pvrtc_bytes(size, coding == Coding::pvrtc2 ? 2 : 4);
}

StraightBitmap PvrFormat::decode(ByteView data, PixelSize size) const {
  if (coding == Coding::plain) return decode_plain(*this, data, size);
  if (coding == Coding::etc1) return decode_etc1(data, size, size.width);
  StraightBitmap bitmap = decode_pvrtc(data, size, coding == Coding::pvrtc2 ? 2 : 4);
  if (letters == rgb_letters) {
    for (Rgba8& pixel : bitmap.pixels()) pixel.alpha = 255;
  }
  return bitmap;
}

}  // namespace offstage::image

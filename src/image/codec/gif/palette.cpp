#include "image/codec/gif/palette.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "image/codec/gif/fitted_palette.hpp"

namespace offstage::image {
namespace {

std::size_t color_hash(Rgba8 color, int bits) {
  return std::bit_cast<std::uint32_t>(color) * 0x9E3779B1U >> (32 - bits);
}

/// Numbers colours in the order in which they are first seen.
class ColorNumbers {
 public:
  ColorNumbers() { numbers_.fill(unused); }

  std::size_t number_of(Rgba8 color) {
    std::size_t slot = color_hash(color, bits);
    while (numbers_[slot] != unused && colors_[numbers_[slot]] != color) slot = (slot + 1) % numbers_.size();
    if (numbers_[slot] == unused) {
      numbers_[slot] = static_cast<std::uint16_t>(colors_.size());
      colors_.push_back(color);
    }
    return numbers_[slot];
  }

  const Palette& colors() const { return colors_; }

 private:
  static constexpr int bits = 11;  ///< Room for several palettes, so that searches are short.
  static constexpr std::uint16_t unused = 0xFFFF;

  std::array<std::uint16_t, 1U << bits> numbers_{};
  Palette colors_;
};

IndexedPicture indexed_exactly(std::span<const Rgba8> pixels, const Palette& colors) {
  ColorNumbers numbers;
  if (colors.size() < palette_size || std::find(colors.begin(), colors.end(), Rgba8{}) != colors.end()) {
    numbers.number_of({});
  }
  Bytes indices(pixels.size());
  for (std::size_t i = 0; i < pixels.size(); ++i) indices[i] = static_cast<std::uint8_t>(numbers.number_of(pixels[i]));
  return {numbers.colors(), std::move(indices)};
}

/// Two colours of a palette whose mixture stands for another.
struct Mixture {
  Rgba8 color{};
  std::uint8_t nearest = 0;
  std::uint8_t other = 0;
  std::uint8_t sixteenths = 0;  ///< The share of `other`.
};

Mixture mixture_for(Rgba8 color, const SortedPalette& palette) {
  const RgbLevels wanted = levels_in(color);
  const std::size_t nearest = palette.nearest(wanted);
  const RgbLevels start = levels_in(palette.colors()[nearest]);
  RgbLevels beyond{};
  for (std::size_t c = 0; c < 3; ++c) beyond[c] = wanted[c] + 3 * (wanted[c] - start[c]);
  const std::size_t other = palette.nearest(beyond);
  const RgbLevels end = levels_in(palette.colors()[other]);

  int along = 0;
  int length = 0;
  for (std::size_t c = 0; c < 3; ++c) {
    along += (wanted[c] - start[c]) * (end[c] - start[c]);
    length += (end[c] - start[c]) * (end[c] - start[c]);
  }
  // Specks of a distant colour look worse than the error that they would hide.
  constexpr int widest_step = 32;
  const bool mixes = length > 0 && length <= widest_step * widest_step;
  const int sixteenths = mixes ? std::clamp((16 * along + length / 2) / length, 0, 16) : 0;
  return {color, static_cast<std::uint8_t>(nearest + 1), static_cast<std::uint8_t>(other + 1),
          static_cast<std::uint8_t>(sixteenths)};
}

IndexedPicture indexed_with_dither(const Bitmap& bitmap) {
  constexpr std::array<std::uint8_t, 16> bayer{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
  constexpr int cache_bits = 16;
  const SortedPalette palette = fitted_palette(bitmap.pixels(), palette_size - 1);
  IndexedPicture picture{palette.colors(), Bytes(bitmap.pixels().size())};
  picture.palette.insert(picture.palette.begin(), Rgba8{});

  std::vector<Mixture> cache(std::size_t{1} << cache_bits);
  std::uint8_t* index = picture.indices.data();
  for (int y = 0; y < bitmap.height(); ++y) {
    const std::span<const Rgba8> row = bitmap.row(y);
    for (int x = 0; x < bitmap.width(); ++x, ++index) {
      if (row[x].alpha == 0) continue;
      Mixture& mixture = cache[color_hash(row[x], cache_bits)];
      if (mixture.color != row[x]) mixture = mixture_for(row[x], palette);
      *index = bayer[y % 4 * 4 + x % 4] < mixture.sixteenths ? mixture.other : mixture.nearest;
    }
  }
  return picture;
}

}  // namespace

std::optional<Palette> exact_palette(std::span<const Rgba8> pixels) {
  ColorNumbers numbers;
  for (const Rgba8 pixel : pixels) {
    if (numbers.number_of(pixel) == palette_size) return std::nullopt;
  }
  return numbers.colors();
}

IndexedPicture indexed(const Bitmap& bitmap) {
  const std::optional<Palette> colors = exact_palette(bitmap.pixels());
  return colors ? indexed_exactly(bitmap.pixels(), *colors) : indexed_with_dither(bitmap);
}

}  // namespace offstage::image

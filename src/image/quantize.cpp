#include "image/quantize.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

// TO_LEVELS in render/gl/shaders/shade.frag follows this.
namespace offstage::image {
namespace {

/// The two bytes round a byte that hold levels of a few bits, and how far it lies from the lower to the upper.
struct Bracket {
  std::uint8_t below;
  std::uint8_t above;
  float share;
};
using Brackets = std::array<Bracket, 256>;

Brackets brackets_of(int bits, bool dither) {
  const int top = (1 << std::clamp(bits, 1, 8)) - 1;
  const auto byte_of = [&](int level) { return static_cast<std::uint8_t>((510 * level + top) / (2 * top)); };
  Brackets brackets{};
  for (int byte = 0; byte < 256; ++byte) {
    const int level = std::min(byte * top / 255, top - 1);
    const std::uint8_t below = byte_of(level);
    const std::uint8_t above = byte_of(level + 1);
    const float share = dither ? static_cast<float>(byte - below) / static_cast<float>(above - below)
                               : static_cast<float>(byte * top - level * 255) / 255;
    brackets[byte] = {below, above, share};
  }
  return brackets;
}

float ordered_threshold(int x, int y) {
  const int mixed = x ^ y;
  const int rank = (mixed & 1) << 3 | (y & 1) << 2 | (mixed & 2) | (y & 2) >> 1;
  return (static_cast<float>(rank) + 0.5F) / 16;
}

Rgba8 at_full_alpha(Rgba8 pixel) {
  const auto full = [&](int byte) {
    return static_cast<std::uint8_t>(std::min(255, (510 * byte + pixel.alpha) / (2 * pixel.alpha)));
  };
  return {full(pixel.red), full(pixel.green), full(pixel.blue), 255};
}

}  // namespace

Bitmap quantize(const Bitmap& bitmap, std::array<int, 4> bits, bool dither) {
  std::array<Brackets, 4> channels{};
  std::ranges::transform(bits, channels.begin(), [&](int count) { return brackets_of(count, dither); });
  const auto reduced = [&](Rgba8 pixel, float threshold) -> Rgba8 {
    if (bits[3] == 0) pixel.alpha = 255;
    if (bits[3] == 1) {
      const float alpha = static_cast<float>(pixel.alpha) / 255;
      if (alpha <= threshold) return {0, 0, 0, 0};
      if (dither) threshold /= alpha;
      pixel = at_full_alpha(pixel);
    }
    const auto pick = [&](const Bracket& bracket) { return bracket.share > threshold ? bracket.above : bracket.below; };
    return {pick(channels[0][pixel.red]), pick(channels[1][pixel.green]), pick(channels[2][pixel.blue]),
            pick(channels[3][pixel.alpha])};
  };
  Bitmap result(bitmap.size());
  for (int y = 0; y < bitmap.height(); ++y) {
    const std::span<const Rgba8> from = bitmap.row(y);
    const std::span<Rgba8> to = result.row(y);
    for (int x = 0; x < bitmap.width(); ++x) to[x] = reduced(from[x], dither ? ordered_threshold(x, y) : 0.5F);
  }
  return result;
}

}  // namespace offstage::image

#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/simd.hpp"
#include "image/bitmap.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

/// Every choice that this CPU can run.
inline std::vector<Simd> every_simd() {
  std::vector<Simd> all{Simd::baseline, Simd::ssse3, Simd::avx2};
  std::erase_if(all, [](Simd simd) { return simd > best_simd(); });
  return all;
}

/// The same bytes in every run.
class Noise {
 public:
  std::uint8_t next() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint8_t>(state_ >> 56);
  }

 private:
  std::uint64_t state_ = 1;
};

inline Rgba8 rgba(int red, int green, int blue, int alpha) {
  return {static_cast<std::uint8_t>(red), static_cast<std::uint8_t>(green), static_cast<std::uint8_t>(blue),
          static_cast<std::uint8_t>(alpha)};
}

template <class PixelAt>
Bitmap painted(PixelSize size, const PixelAt& pixel_at) {
  Bitmap bitmap(size);
  for (int y = 0; y < size.height; ++y) {
    const std::span<Rgba8> row = bitmap.row(y);
    for (int x = 0; x < size.width; ++x) row[x] = pixel_at(x, y);
  }
  return bitmap;
}

inline Bitmap flat(PixelSize size, Rgba8 color) {
  return painted(size, [&](int, int) { return color; });
}

inline Bitmap noisy(PixelSize size, bool opaque) {
  Noise noise;
  return painted(size, [&](int, int) {
    const int alpha = opaque ? 255 : noise.next();
    const int red = noise.next() * alpha / 255;
    const int green = noise.next() * alpha / 255;
    return rgba(red, green, noise.next() * alpha / 255, alpha);
  });
}

template <Alpha alpha>
Bytes levels_of(const BasicBitmap<alpha>& bitmap) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(bitmap.pixels().data());
  return {first, first + bitmap.pixels().size_bytes()};
}

/// The largest difference between two lists of levels, or 256 if their lengths differ.
inline int worst_gap(const Bytes& a, const Bytes& b) {
  if (a.size() != b.size()) return 256;
  int worst = 0;
  for (std::size_t i = 0; i < a.size(); ++i) worst = std::max(worst, std::abs(a[i] - b[i]));
  return worst;
}

/// Whether each start of a file is refused, or gives all its pixels and a warning. `whole_from` is the least size that
/// has them all.
inline testing::AssertionResult no_cut_passes_in_silence(ByteView file, std::size_t whole_from) {
  const Bytes whole = levels_of(read_stored(file, {}).bitmap);
  for (std::size_t size = 0; size < file.size(); ++size) {
    try {
      const StoredPicture picture = read_stored(file.first(size), {});
      if (levels_of(picture.bitmap) != whole || picture.warnings.empty())
        return testing::AssertionFailure() << "it passes at " << size << " of " << file.size();
    } catch (const Error& error) {
      if (size >= whole_from)
        return testing::AssertionFailure() << error.what() << " at " << size << " of " << file.size();
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace offstage::image

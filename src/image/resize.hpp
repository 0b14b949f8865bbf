#pragma once

#include <cstdint>

#include "base/digest.hpp"
#include "base/simd.hpp"
#include "base/system/thread_pool.hpp"
#include "geometry/rect.hpp"
#include "image/bitmap.hpp"

namespace offstage::image {

enum class Kernel : std::uint8_t {
  area,     ///< The mean of what each new pixel covers.
  lanczos,  ///< Three lobes: sharper, with a little ringing.
};

/// Part of a picture at a new size.
struct Level {
  PixelRect region;  ///< Inside the picture. No pixel outside it is read.
  Rect window;       ///< What the result shows. Its edges may lie between pixels.
  PixelSize size;
  Kernel kernel = Kernel::area;

  static Level of(const PixelRect& region, PixelSize size, Kernel kernel = Kernel::area) {
    return {region, region.rect(), size, kernel};
  }

  /// Whether it is a picture of that size, unchanged.
  bool is_all_of(PixelSize picture) const { return size == picture && window == PixelRect::of(picture).rect(); }
  /// Stands for its pixels, given the picture's digest.
  Digest key(const Digest& picture) const;
};

Bitmap resize(const Bitmap& source, const Level& level, ThreadPool* pool = nullptr, Simd simd = best_simd());

}  // namespace offstage::image

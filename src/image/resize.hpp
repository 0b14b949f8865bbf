#pragma once

#include <cstdint>

#include "base/simd.hpp"
#include "base/thread_pool.hpp"
#include "geometry/rect.hpp"
#include "image/bitmap.hpp"

namespace offstage::image {

enum class Kernel : std::uint8_t {
  area,     ///< The mean of what each new pixel covers.
  lanczos,  ///< Three lobes: sharper, with a little ringing.
};

/// `region` of `source` at a new size. The region lies inside the source, and no pixel outside it is read.
Bitmap resize(const Bitmap& source, const PixelRect& region, PixelSize size, Kernel kernel, ThreadPool* pool = nullptr,
              Simd simd = best_simd());

/// `window` of `source` at a new size, by Lanczos. Its edges may lie between pixels, and the pixels round it are read.
Bitmap resize_window(const Bitmap& source, const Rect& window, PixelSize size, ThreadPool* pool = nullptr);

}  // namespace offstage::image

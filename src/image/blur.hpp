#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/simd.hpp"
#include "base/system/thread_pool.hpp"
#include "geometry/vec2.hpp"
#include "image/bitmap.hpp"

namespace offstage::image {

/// What lies past the bitmap's sides.
enum class BlurEdge : std::uint8_t { transparent, clamp };

/// A Gaussian blur that costs about the same at any sigma and keeps its buffers. For one caller at a time.
class Blurrer {
 public:
  explicit Blurrer(Simd simd = best_simd());
  Blurrer(Blurrer&&) noexcept;
  Blurrer& operator=(Blurrer&&) noexcept;
  ~Blurrer();

  /// The bitmap does not grow: pad it first where the blur is to spread.
  void blur(Bitmap& pixels, Vec2 sigma, BlurEdge edge, ThreadPool* pool = nullptr);
  /// The same on premultiplied floats from 0 to 1, which stay in that range.
  void blur(std::span<FloatPixel> pixels, PixelSize size, Vec2 sigma, BlurEdge edge, ThreadPool* pool = nullptr);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace offstage::image

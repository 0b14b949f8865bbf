#pragma once

#include <cstdint>
#include <memory>

#include "base/simd.hpp"
#include "geometry/vec2.hpp"
#include "image/bitmap.hpp"

namespace offstage::image {

/// What lies past the bitmap's sides.
enum class BlurEdge : std::uint8_t { transparent, clamp };

/// A Gaussian blur that costs about the same at any sigma and keeps its buffers. For one thread at a time.
class Blurrer {
 public:
  explicit Blurrer(Simd simd = best_simd());
  Blurrer(Blurrer&&) noexcept;
  Blurrer& operator=(Blurrer&&) noexcept;
  ~Blurrer();

  /// The bitmap does not grow: pad it first where the blur is to spread.
  void blur(Bitmap& pixels, Vec2 sigma, BlurEdge edge);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace offstage::image

#pragma once

#include "base/simd.hpp"
#include "image/stamp.hpp"
#include "render/patch.hpp"
#include "render/soft_planes.hpp"

namespace offstage::render {

/// Works out a fill with the CPU, by the arithmetic of shaders/patch.frag.
class SoftFill {
 public:
  explicit SoftFill(Simd simd) : simd_(simd) {}

  static bool can_take(const Fill& fill);

  /// The fill lasts until the next is taken. `area` is the pixels that may be asked for.
  void take(const Fill& fill, const PixelRect& area);
  /// No more than `longest_run` pixels. They last until the next call.
  const Planes& colors(int x, int y, int count);

 private:
  void find_places(int x, int y, int count);
  void mix_two_stops(int count);
  void mix_many_stops(int count);
  void sample(int x, int y, int count);
  void recolor(int count);

  Planes colors_{};
  alignas(32) Plane places_{};  ///< Along a gradient.
  alignas(32) PackedRun texels_{};
  Simd simd_;
  const Fill* fill_ = nullptr;
  image::Stamp stamp_;
  image::Bitmap sampled_;
};

}  // namespace offstage::render

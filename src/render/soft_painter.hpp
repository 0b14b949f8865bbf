#pragma once

#include "render/soft_blend.hpp"
#include "render/soft_cover.hpp"
#include "render/soft_fill.hpp"

namespace offstage::render {

/// Draws a patch with the CPU, at once. It needs no shader, and is several times quicker than a software
/// driver's. Whether a patch comes this way depends on that patch alone, so its pixels never depend on its neighbours.
class SoftPainter {
 public:
  explicit SoftPainter(Simd simd) : fill_(simd), blend_(simd), cover_(simd), simd_(simd) {}

  static bool can_draw(const Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend);
  void draw(const Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend);

 private:
  SoftFill fill_;
  SoftBlend blend_;
  SoftCover cover_;
  Simd simd_;
  std::array<image::Rgba8, longest_run> solid_{};
};

}  // namespace offstage::render

#pragma once

#include <span>

#include "base/simd.hpp"
#include "draw/paint.hpp"
#include "render/soft_planes.hpp"

namespace offstage::render {

/// Blends colours into pixels with the CPU.
class SoftBlend {
 public:
  explicit SoftBlend(Simd simd) : simd_(simd) {}

  static bool can_take(const draw::Blend& blend);

  /// With `shares_in_colors`, the colours will have been multiplied by their shares already.
  void take(const draw::Blend& blend, bool shares_in_colors);
  /// Changes each pixel, of no more than `longest_run`, as far as its share. Without shares, wholly.
  void lay(const Planes& colors, const float* shares, std::span<image::Rgba8> pixels);

 private:
  /// A factor, as weights of one, the source's colour and alpha, and the destination's colour and alpha.
  using Weights = std::array<float, 5>;

  static Weights weights_of(draw::Factor factor);
  void pack(const Planes& colors, const float* shares, int count);
  void mix(const Planes& colors, const float* shares, int count);

  Planes mixed_{};
  alignas(32) Plane gains_{};
  alignas(32) PackedRun packed_{};
  Simd simd_;
  draw::Blend blend_;
  Weights source_{};
  Weights destination_{};
  bool shares_in_colors_ = false;
};

}  // namespace offstage::render

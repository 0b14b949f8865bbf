#pragma once

#include <span>
#include <vector>

#include "base/simd.hpp"
#include "render/patch.hpp"

namespace offstage::render {

/// Neighbouring pixels of one row.
struct CoveredRun {
  int x = 0;
  int count = 0;
  const float* shares = nullptr;  ///< Of each pixel, with spare room after them. Null if all are wholly covered.
};

/// Works out a cover with the CPU, by the arithmetic of shaders/patch.frag.
class SoftCover {
 public:
  explicit SoftCover(Simd simd) : simd_(simd) {}

  static bool can_take(const Cover& cover);

  /// The cover lasts until the next is taken. `area` is the pixels in its outline.
  void take(const Cover& cover, const PixelRect& area);
  /// From left to right, without most of what is not covered. They last until the next call.
  std::span<const CoveredRun> row(int y);

 private:
  void cover_by_edges(int y);
  void cover_by_levels(const std::uint8_t* levels);
  void cover_by_red(const image::Rgba8* pixels);
  bool repeats_last_row(int y);
  void add_even(int begin, int end, float coverage);
  void add_uneven(int begin, int end);
  float* shares_at(int x);

  Simd simd_;
  const Cover* cover_ = nullptr;
  PixelRect area_;
  const image::Bitmap* silhouette_ = nullptr;
  bool last_row_was_plain_ = false;
  std::vector<float> shares_;
  std::vector<CoveredRun> runs_;
};

}  // namespace offstage::render

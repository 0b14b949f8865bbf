#pragma once

#include <cstddef>
#include <vector>

#include "base/simd.hpp"
#include "image/bitmap.hpp"
#include "image/resample_rows.hpp"
#include "image/weights.hpp"

namespace offstage::image {

/// Two filters along one axis, one after the other.
struct AxisFilter {
  Weights first;
  Weights second;  ///< With no outputs, there is no second.
};

struct SeparableFilter {
  AxisFilter across;
  AxisFilter down;
  bool overshoots = false;  ///< Some weights are negative, so alpha may pass 255.
};

/// Applies a separable filter a few rows at a time, so that the work stays in the CPU's cache. Rows go through
/// the first filter down, both filters across, and the second filter down.
class Resampler {
 public:
  explicit Resampler(Simd simd) : simd_(simd) {}

  /// `target` has the size of the filter's output. It may be `source` if no row of the first filter down reads a row
  /// that the second can write without it.
  void apply(const SeparableFilter& filter, const Bitmap& source, const PixelRect& region, Bitmap& target);

 private:
  /// Rows of floats. Row numbers wrap round.
  class Ring {
   public:
    void reset(int width, int rows);
    float* row(int y) const { return first_ + static_cast<std::size_t>(y % rows_) * stride_; }
    Band band(int top) const { return {row(top), row(top + 1), row(top + 2), row(top + 3)}; }

   private:
    std::vector<float> values_;
    float* first_ = nullptr;
    std::size_t stride_ = 0;
    int rows_ = 0;
  };

  void make_band(const SeparableFilter& filter, const Bitmap& source, const PixelRect& region, int top);

  Simd simd_;
  Ring summed_;
  Ring halfway_;
  Ring ready_;
  std::vector<const float*> taps_;
};

}  // namespace offstage::image

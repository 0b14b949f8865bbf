#pragma once

#include <cstddef>
#include <vector>

#include "base/simd.hpp"
#include "base/system/thread_pool.hpp"
#include "image/bitmap.hpp"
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

/// A rectangle of pixels in memory.
template <class Pixel>
struct PixelRows {
  Pixel* first;
  std::size_t stride;
  PixelSize size;

  Pixel* row(int y) const { return first + static_cast<std::size_t>(y) * stride; }
};

/// Applies a separable filter a few rows at a time, so that the work stays in the CPU's cache. Rows go through
/// the first filter down, both filters across, and the second filter down. Threads change no byte.
class Resampler {
 public:
  explicit Resampler(Simd simd);
  ~Resampler();

  /// `Pixel` is Rgba8 or FloatPixel. `target` has the size of the filter's output. It may be `source` if no row of the
  /// first filter down reads a row that the second can write without it.
  template <class Pixel>
  void apply(const SeparableFilter& filter, PixelRows<const Pixel> source, PixelRows<Pixel> target, ThreadPool* pool);

 private:
  class Strip;

  Simd simd_;
  std::vector<Strip> strips_;
};

}  // namespace offstage::image

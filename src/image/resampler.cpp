#include "image/resampler.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>

#include "image/resample_rows.hpp"

namespace offstage::image {
namespace {

/// Waking a thread costs about as much as reading or writing this many pixels.
constexpr std::int64_t min_strip_pixels = 1 << 17;

/// Clipping alpha alone would brighten the colour along a transparent edge.
void scale_back_overshoot(std::span<FloatPixel> row) {
  for (FloatPixel& pixel : row) {
    if (pixel[3] < 255.25F) continue;
    const float scale = 255 / pixel[3];
    for (float& channel : pixel) channel *= scale;
  }
}

/// Rows of floats. Row numbers wrap round.
class RowRing {
 public:
  void reset(int width, int rows) {
    // Rows start on cache lines.
    constexpr std::size_t line_pixels = 4;
    stride_ = (width + spare_pixels + line_pixels - 1) / line_pixels * line_pixels;
    rows_ = rows;
    // What is read past a row's end, or past the last row, must stay finite.
    pixels_.assign(stride_ * rows + line_pixels, {});
    void* start = pixels_.data();
    std::size_t space = pixels_.size() * sizeof(FloatPixel);
    first_ = static_cast<FloatPixel*>(std::align(line_pixels * sizeof(FloatPixel), 0, start, space));
  }
  FloatPixel* row(int y) const { return first_ + static_cast<std::size_t>(y % rows_) * stride_; }
  Band band(int top) const { return {row(top), row(top + 1), row(top + 2), row(top + 3)}; }

 private:
  std::vector<FloatPixel> pixels_;
  FloatPixel* first_ = nullptr;
  std::size_t stride_ = 0;
  int rows_ = 0;
};

template <class Pixel>
struct Resampling {
  const SeparableFilter& filter;
  PixelRows<const Pixel> source;
  PixelRows<Pixel> target;
  Simd simd;

  bool is_in_place() const { return source.first == target.first; }

  /// The filtered rows whose sum is a row of the target.
  Weights::Run run_of(int y) const {
    static constexpr float whole = 1;
    return filter.down.second.outputs() > 0 ? filter.down.second[y] : Weights::Run{y, {&whole, 1}};
  }
};

}  // namespace

/// One thread's rows of the target. A filtered row is one that has been through all but the second filter down.
class Resampler::Strip {
 public:
  /// Makes now the filtered rows whose sources another strip will overwrite: a head, and a tail.
  template <class Pixel>
  void start(const Resampling<Pixel>& job, int top, int bottom) {
    const SeparableFilter& filter = job.filter;
    const int first = job.run_of(top).first;
    const int end = job.run_of(bottom - 1).end();
    top_ = top;
    bottom_ = bottom;
    made_ = first;
    tail_first_ = end;
    if (job.is_in_place()) {
      while (made_ < end && filter.down.first[made_].first < top) ++made_;
      while (tail_first_ > made_ && filter.down.first[tail_first_ - 1].end() > bottom) --tail_first_;
    }
    summed_.reset(job.source.size.width, band_rows);
    if (filter.across.second.outputs() > 0) halfway_.reset(filter.across.first.outputs(), band_rows);
    filtered_.reset(job.target.size.width, std::max(filter.down.second.longest_run(), made_ - first) + band_rows);
    if (tail_first_ < end) tail_.reset(job.target.size.width, end - tail_first_ + band_rows);
    for (int y = first; y < made_;) y = make_band(job, y, made_, filtered_);
    for (int y = tail_first_; y < end;) y = make_band(job, y, end, tail_);
  }

  template <class Pixel>
  void finish(const Resampling<Pixel>& job) {
    for (int y = top_; y < bottom_; ++y) {
      const Weights::Run run = job.run_of(y);
      while (made_ < std::min(run.end(), tail_first_)) made_ = make_band(job, made_, tail_first_, filtered_);
      taps_.clear();
      for (int tap = run.first; tap < run.end(); ++tap)
        taps_.push_back((tap < tail_first_ ? filtered_ : tail_).row(tap));
      sum_filtered_rows(taps_.data(), run.weights, std::span(job.target.row(y), job.target.size.width), job.simd);
    }
  }

 private:
  /// Makes filtered rows from `top`, but none from `limit`, and returns their end.
  template <class Pixel>
  int make_band(const Resampling<Pixel>& job, int top, int limit, const RowRing& into) {
    const int end = std::min(top + band_rows, limit);
    for (int y = top; y < end; ++y) {
      const Weights::Run run = job.filter.down.first[y];
      sum_source_rows(job.source.row(run.first), job.source.stride, run.weights,
                      std::span(summed_.row(y), job.source.size.width), job.simd);
    }
    const AxisFilter& across = job.filter.across;
    if (across.second.outputs() == 0) {
      filter_band(summed_.band(top), across.first, into.band(top), job.simd);
    } else {
      filter_band(summed_.band(top), across.first, halfway_.band(top), job.simd);
      filter_band(halfway_.band(top), across.second, into.band(top), job.simd);
    }
    for (int y = top; y < end && job.filter.overshoots; ++y)
      scale_back_overshoot(std::span(into.row(y), job.target.size.width));
    return end;
  }

  int top_ = 0;
  int bottom_ = 0;
  int made_ = 0;
  int tail_first_ = 0;
  RowRing summed_;
  RowRing halfway_;
  RowRing filtered_;
  RowRing tail_;
  std::vector<const FloatPixel*> taps_;
};

Resampler::Resampler(Simd simd) : simd_(simd) {}
Resampler::~Resampler() = default;

template <class Pixel>
void Resampler::apply(const SeparableFilter& filter, PixelRows<const Pixel> source, PixelRows<Pixel> target,
                      ThreadPool* pool) {
  const Resampling<Pixel> job{filter, source, target, simd_};
  const int height = target.size.height;
  const std::int64_t worthwhile = (source.size.area() + target.size.area()) / min_strip_pixels;
  const int threads = pool == nullptr ? 1 : std::min(pool->size(), height / band_rows);
  const int count = std::max(1, static_cast<int>(std::min<std::int64_t>(threads, worthwhile)));
  if (std::ssize(strips_) < count) strips_.resize(count);

  const auto start = [&](int index) {
    strips_[index].start(job, height * index / count, height * (index + 1) / count);
  };
  if (count == 1) {
    start(0);
    strips_[0].finish(job);
    return;
  }
  if (job.is_in_place()) pool->for_each(count, count, [&](int index, int) { start(index); });
  pool->for_each(count, count, [&](int index, int) {
    if (!job.is_in_place()) start(index);
    strips_[index].finish(job);
  });
}

template void Resampler::apply(const SeparableFilter&, PixelRows<const Rgba8>, PixelRows<Rgba8>, ThreadPool*);
template void Resampler::apply(const SeparableFilter&, PixelRows<const FloatPixel>, PixelRows<FloatPixel>, ThreadPool*);

}  // namespace offstage::image

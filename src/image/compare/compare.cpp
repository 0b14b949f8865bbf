#include "image/compare/compare.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "image/compare/perception.hpp"
#include "image/compare/pixel_deltas.hpp"

namespace offstage::image {
namespace {

enum class Ruling : std::uint8_t { equal, forgiven, different };

std::optional<double> threshold_of(const Tolerance& tolerance) {
  if (tolerance.threshold || !tolerance.preset) return tolerance.threshold;
  return tolerance.preset == Preset::playwright ? 0.2 : 0.1;
}

Rgba16 deep_pixel(const Comparand& picture, int x, int y) {
  if (!picture.deep.empty()) return picture.deep[static_cast<std::size_t>(y) * picture.bitmap.width() + x];
  const auto widened = [](int level) { return static_cast<std::uint16_t>(level * 257); };
  const Rgba8 pixel = picture.bitmap.row(y)[x];
  return {widened(pixel.red), widened(pixel.green), widened(pixel.blue), widened(pixel.alpha)};
}

int row_deltas(const Comparand& first, const Comparand& second, int y, std::span<std::uint8_t> deltas) {
  if (first.deep.empty() && second.deep.empty()) return pixel_deltas(first.bitmap.row(y), second.bitmap.row(y), deltas);
  for (int x = 0; x < std::ssize(deltas); ++x)
    deltas[x] = deep_delta(deep_pixel(first, x, y), deep_pixel(second, x, y));
  return std::ranges::max(deltas);
}

/// Rules on the pixels that both pictures have, a row at a time.
class Judge {
 public:
  Judge(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance)
      : expected_(expected),
        actual_(actual),
        common_{std::min(expected.bitmap.width(), actual.bitmap.width()),
                std::min(expected.bitmap.height(), actual.bitmap.height())},
        threshold_(threshold_of(tolerance)),
        looks_different_(tolerance.preset == Preset::odiff ? looks_different_to_odiff : looks_different),
        excuses_antialiasing_(tolerance.preset && tolerance.preset != Preset::odiff),
        forgiven_delta_(std::max(tolerance.max_delta.value_or(0), invisible_delta(threshold_.value_or(0)))),
        deltas_(static_cast<std::size_t>(common_.width)) {
    for (const PixelRect& wanted : tolerance.ignored) {
      const PixelRect part = pixels_touched(wanted.rect(), PixelRect::of(common_));
      if (!part.empty()) ignored_.push_back(part);
    }
  }

  PixelSize common_size() const { return common_; }
  const std::vector<PixelRect>& ignored() const { return ignored_; }
  int forgiven_delta() const { return forgiven_delta_; }

  /// Moves to a row, and returns its largest delta.
  int turn_to(int y) {
    y_ = y;
    const int largest = row_deltas(expected_, actual_, y, deltas_);
    if (largest == 0 || ignored_.empty()) return largest;
    for (const PixelRect& rect : ignored_) {
      if (y >= rect.y && y < rect.bottom()) std::fill_n(deltas_.begin() + rect.x, rect.width, 0);
    }
    return std::ranges::max(deltas_);
  }

  Ruling ruling(int x) const {
    if (deltas_[x] <= forgiven_delta_) return deltas_[x] == 0 ? Ruling::equal : Ruling::forgiven;
    const StraightBitmap& first = expected_.bitmap;
    const StraightBitmap& second = actual_.bitmap;
    if (threshold_ && !looks_different_(first.row(y_)[x], second.row(y_)[x], *threshold_)) return Ruling::forgiven;
    return excuses_antialiasing_ && is_antialiasing(first, second, x, y_) ? Ruling::forgiven : Ruling::different;
  }

 private:
  Comparand expected_;
  Comparand actual_;
  PixelSize common_;
  std::optional<double> threshold_;
  bool (*looks_different_)(Rgba8, Rgba8, double);
  bool excuses_antialiasing_;
  int forgiven_delta_;
  std::vector<PixelRect> ignored_;
  std::vector<std::uint8_t> deltas_;
  int y_ = 0;
};

std::int64_t allowed_pixels(const Tolerance& tolerance, PixelSize size) {
  if (!tolerance.max_ratio) return tolerance.max_pixels.value_or(0);
  // 0.29 of 100 is 29, though the doubles' product falls just short.
  const double share = std::min(*tolerance.max_ratio, 1.0) * static_cast<double>(size.area()) * (1 + 1e-14);
  return std::min(static_cast<std::int64_t>(share), tolerance.max_pixels.value_or(size.area()));
}

PixelSize covering(PixelSize a, PixelSize b) { return {std::max(a.width, b.width), std::max(a.height, b.height)}; }

/// The parts of a picture to the right of, and below, the part that it shares with another.
std::array<PixelRect, 2> overhangs(PixelSize own, PixelSize common) {
  return {{{common.width, 0, own.width - common.width, own.height},
           {0, common.height, common.width, own.height - common.height}}};
}

Rgba8 faded(Rgba8 pixel) {
  const int darkness = 255 - (77 * pixel.red + 150 * pixel.green + 29 * pixel.blue) / 256;
  const auto level = static_cast<std::uint8_t>(255 - darkness * pixel.alpha / (5 * 255));
  return {level, level, level, 255};
}

Rgba8 tinted_as_ignored(Rgba8 grey) { return {static_cast<std::uint8_t>(grey.green - 50), grey.green, 255, 255}; }

}  // namespace

Comparison compare(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance) {
  Comparison result{expected.bitmap.size(), actual.bitmap.size(), 0, allowed_pixels(tolerance, expected.bitmap.size())};
  Judge judge(expected, actual, tolerance);
  const PixelSize common = judge.common_size();
  Rect bounds;
  for (int y = 0; y < common.height; ++y) {
    const int largest = judge.turn_to(y);
    result.max_delta = std::max(result.max_delta, largest);
    if (largest <= judge.forgiven_delta()) continue;
    int left = common.width;
    int right = 0;
    for (int x = 0; x < common.width; ++x) {
      if (judge.ruling(x) != Ruling::different) continue;
      ++result.different_pixels;
      left = std::min(left, x);
      right = x + 1;
    }
    bounds = hull(bounds, PixelRect{left, y, right - left, 1}.rect());
  }
  for (const PixelSize size : {expected.bitmap.size(), actual.bitmap.size()}) {
    for (const PixelRect& part : overhangs(size, common)) {
      result.different_pixels += part.size().area();
      bounds = hull(bounds, part.rect());
    }
  }
  result.bounds = pixels_touched(bounds, PixelRect::of(covering(expected.bitmap.size(), actual.bitmap.size())));
  return result;
}

StraightBitmap difference_picture(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance) {
  constexpr Rgba8 red{255, 0, 0, 255};
  constexpr Rgba8 yellow{255, 200, 0, 255};
  const PixelSize size = covering(expected.bitmap.size(), actual.bitmap.size());
  if (size.area() > limits::picture_pixels) {
    throw bad_input("a difference picture of {} x {} is over the limit of {} pixels", size.width, size.height,
                    limits::picture_pixels);
  }
  StraightBitmap picture(size);
  Judge judge(expected, actual, tolerance);
  const PixelSize common = judge.common_size();
  if (common != size) std::ranges::fill(picture.pixels(), Rgba8{});
  const auto repaint = [&](const PixelRect& rect, const auto& color_of) {
    for (int y = rect.y; y < rect.bottom(); ++y) {
      for (Rgba8& pixel : picture.row(y).subspan(rect.x, rect.width)) pixel = color_of(pixel);
    }
  };

  for (int y = 0; y < common.height; ++y) {
    const std::span<Rgba8> row = picture.row(y);
    std::ranges::transform(expected.bitmap.row(y).first(common.width), row.begin(), faded);
    if (judge.turn_to(y) == 0) continue;
    for (int x = 0; x < common.width; ++x) {
      const Ruling ruling = judge.ruling(x);
      if (ruling != Ruling::equal) row[x] = ruling == Ruling::different ? red : yellow;
    }
  }
  for (const PixelRect& rect : judge.ignored()) repaint(rect, tinted_as_ignored);
  for (const PixelSize own : {expected.bitmap.size(), actual.bitmap.size()}) {
    for (const PixelRect& part : overhangs(own, common)) repaint(part, [&](Rgba8) { return red; });
  }
  return picture;
}

std::string describe(const Comparison& comparison) {
  const auto& [expected, actual, count, allowed, max_delta, bounds] = comparison;
  if (expected != actual) {
    return fmt::format("the sizes differ: {}x{} and {}x{}", expected.width, expected.height, actual.width,
                       actual.height);
  }
  if (count == 0)
    return max_delta == 0 ? "no pixel differs" : fmt::format("changes of up to {} are forgiven", max_delta);
  const double percent = 100.0 * static_cast<double>(count) / static_cast<double>(expected.area());
  return fmt::format("{} {} ({}), by up to {}, within {},{},{},{}{}", count,
                     count == 1 ? "pixel differs" : "pixels differ",
                     percent < 0.1 ? "under 0.1%" : fmt::format("{:.1f}%", percent), max_delta, bounds.x, bounds.y,
                     bounds.width, bounds.height, allowed > 0 ? fmt::format("; {} allowed", allowed) : "");
}

}  // namespace offstage::image

#include "image/compare/compare.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "image/compare/judge.hpp"
#include "image/compare/movement.hpp"

namespace offstage::image {
namespace {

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

Rgba8 tinted_as_inserted(Rgba8 grey) {
  const auto lower = static_cast<std::uint8_t>(2 * grey.green - 340);
  return {lower, static_cast<std::uint8_t>(grey.green - 20), lower, 255};
}

constexpr Rgba8 color_of_different{255, 0, 0, 255};
constexpr Rgba8 color_of_forgiven{255, 200, 0, 255};
constexpr Rgba8 color_of_removed{160, 0, 220, 255};

void paint_faded(const StraightBitmap& source, PixelSize size, StraightBitmap& picture) {
  for (int y = 0; y < size.height; ++y)
    std::ranges::transform(source.row(y).first(size.width), picture.row(y).begin(), faded);
}

void paint_rulings(Judge& judge, StraightBitmap& picture) {
  const PixelSize common = judge.common_size();
  for (int y = 0; y < common.height; ++y) {
    const std::span<Rgba8> row = picture.row(y);
    const bool has_changes = judge.turn_to(y) > 0;
    for (int x = 0; has_changes && x < common.width; ++x) {
      const Ruling ruling = judge.ruling(x);
      if (ruling != Ruling::equal) row[x] = ruling == Ruling::different ? color_of_different : color_of_forgiven;
    }
    const std::span<const std::uint8_t> ignored = judge.ignored_in_row();
    for (std::size_t x = 0; x < ignored.size(); ++x) {
      if (ignored[x] != 0 && row[x] != color_of_removed) row[x] = tinted_as_ignored(row[x]);
    }
  }
}

void paint_in_place(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance,
                    StraightBitmap& picture) {
  Judge judge(expected, actual, tolerance);
  paint_faded(expected.bitmap, judge.common_size(), picture);
  paint_rulings(judge, picture);
  for (const PixelSize own : {expected.bitmap.size(), actual.bitmap.size()}) {
    for (const PixelRect& part : overhangs(own, judge.common_size())) {
      for (int y = part.y; y < part.bottom(); ++y)
        std::ranges::fill(picture.row(y).subspan(part.x, part.width), color_of_different);
    }
  }
}

void paint_moved(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance,
                 const Breakdown& breakdown, StraightBitmap& picture) {
  const MovedPicture moved(expected, actual, breakdown);
  const Comparand guess = moved.comparand();
  paint_faded(guess.bitmap, guess.bitmap.size(), picture);
  for (const RowPart& part : moved.new_parts()) {
    for (Rgba8& pixel : picture.row(part.y).subspan(part.left, part.right - part.left))
      pixel = tinted_as_inserted(pixel);
  }
  for (const RowPart& seam : moved.seams())
    std::ranges::fill(picture.row(seam.y).subspan(seam.left, seam.right - seam.left), color_of_removed);
  Judge judge(guess, actual, tolerance);
  paint_rulings(judge, picture);
}

std::string describe_pass(const Comparison& comparison) {
  const std::string forgiven = fmt::format("changes of up to {} are forgiven", comparison.max_delta);
  if (comparison.ignored_pixels == 0) return comparison.max_delta == 0 ? "no pixel differs" : forgiven;
  const std::string count = counted(static_cast<std::size_t>(comparison.ignored_pixels), "pixel");
  if (comparison.max_delta == 0) return fmt::format("all changes lie in ignored areas ({})", count);
  return fmt::format("{}, and the rest lie in ignored areas ({})", forgiven, count);
}

}  // namespace

Rgba16 Comparand::deep_pixel(int x, int y) const {
  if (!deep.empty()) return deep[static_cast<std::size_t>(y) * bitmap.width() + x];
  const auto widened = [](int level) { return static_cast<std::uint16_t>(level * 257); };
  const Rgba8 pixel = bitmap.row(y)[x];
  return {widened(pixel.red), widened(pixel.green), widened(pixel.blue), widened(pixel.alpha)};
}

Comparison compare(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance) {
  Comparison result{expected.bitmap.size(), actual.bitmap.size(), 0, allowed_pixels(tolerance, expected.bitmap.size())};
  Judge judge(expected, actual, tolerance);
  const PixelSize common = judge.common_size();
  for (int y = 0; y < common.height; ++y) {
    const int largest = judge.turn_to(y);
    result.max_delta = std::max(result.max_delta, largest);
    if (largest <= judge.forgiven_delta()) continue;
    int left = common.width;
    int right = 0;
    for (int x = 0; x < common.width; ++x) {
      if (!judge.differs(x)) continue;
      ++result.different_pixels;
      left = std::min(left, x);
      right = x + 1;
    }
    result.bounds = hull(result.bounds, PixelRect{left, y, right - left, 1});
  }
  for (const PixelSize size : {expected.bitmap.size(), actual.bitmap.size()}) {
    for (const PixelRect& part : overhangs(size, common)) {
      result.different_pixels += part.size().area();
      result.bounds = hull(result.bounds, part);
    }
  }
  result.ignored_pixels = judge.ignored_changes();
  return result;
}

StraightBitmap difference_picture(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance,
                                  const Breakdown& breakdown) {
  const PixelSize size = covering(expected.bitmap.size(), actual.bitmap.size());
  if (size.area() > limits::picture_pixels) {
    throw bad_input("a difference picture of {} x {} is over the limit of {} pixels", size.width, size.height,
                    limits::picture_pixels);
  }
  StraightBitmap picture(size);
  if (expected.bitmap.size() != actual.bitmap.size()) std::ranges::fill(picture.pixels(), Rgba8{});
  if (breakdown.has_movement()) {
    paint_moved(expected, actual, tolerance, breakdown, picture);
  } else {
    paint_in_place(expected, actual, tolerance, picture);
  }
  return picture;
}

std::string describe(const Comparison& comparison) {
  const auto& [expected, actual, count, allowed, max_delta, bounds, ignored] = comparison;
  if (expected != actual) {
    return fmt::format("the sizes differ: {}x{} and {}x{}", expected.width, expected.height, actual.width,
                       actual.height);
  }
  if (count == 0) return describe_pass(comparison);
  const double percent = 100.0 * static_cast<double>(count) / static_cast<double>(expected.area());
  return fmt::format("{} {} ({}), by up to {}, within {},{},{},{}{}", count,
                     count == 1 ? "pixel differs" : "pixels differ",
                     percent < 0.1 ? "under 0.1%" : fmt::format("{:.1f}%", percent), max_delta, bounds.x, bounds.y,
                     bounds.width, bounds.height, allowed > 0 ? fmt::format("; {} allowed", allowed) : "");
}

}  // namespace offstage::image

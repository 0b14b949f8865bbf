#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "geometry/rect.hpp"
#include "image/bitmap.hpp"
#include "image/compare/breakdown.hpp"
#include "image/deep_pixels.hpp"

namespace offstage::image {

/// Another tool's idea of a differing pixel.
enum class Preset : std::uint8_t { pixelmatch, playwright, odiff };

/// What a comparison forgives. With nothing set it is exact, alpha included, but for colour under zero alpha.
struct Tolerance {
  std::optional<int> max_delta;  ///< A pixel whose channels all differ by no more does not count.
  std::optional<std::int64_t> max_pixels;
  std::optional<double> max_ratio;  ///< With `max_pixels` too, the smaller holds.
  std::optional<Preset> preset;
  std::optional<double> threshold;  ///< In place of the preset's own. Alone, it excuses no antialiasing.
  std::vector<PixelRect> ignored;
  /// Where it is not transparent, pixels are ignored too. It is laid at the top-left corner.
  std::shared_ptr<const StraightBitmap> mask{};
};

struct Comparison {
  PixelSize expected_size;
  PixelSize actual_size;
  std::int64_t different_pixels = 0;
  std::int64_t allowed_pixels = 0;
  int max_delta = 0;                ///< The largest change of a channel outside the ignored areas, forgiven or not.
  PixelRect bounds;                 ///< Round the different pixels.
  std::int64_t ignored_pixels = 0;  ///< Those that changed in ignored areas.

  bool passed() const { return expected_size == actual_size && different_pixels <= allowed_pixels; }
};

/// A picture to compare: a bitmap, and the samples that it was rounded from, if it was. A change in those counts as
/// the levels of 255 that it spans, rounded up.
struct Comparand {
  // NOLINTNEXTLINE(*-explicit-*): most pictures are only a bitmap.
  Comparand(const StraightBitmap& rounded, std::span<const Rgba16> whole = {}) : bitmap(rounded), deep(whole) {}

  Rgba16 deep_pixel(int x, int y) const;

  const StraightBitmap& bitmap;
  std::span<const Rgba16> deep;
};

/// Pictures of different sizes are laid corner to corner, and a pixel that only one has is different.
Comparison compare(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance = {});

/// Takes apart what `compare` found, in time that grows with the pixels. Empty for a comparison that passed.
Breakdown break_down(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance,
                     const Comparison& comparison);

/// The expected picture, moved as these pictures' `breakdown` says, and faded. Different pixels are red, forgiven ones
/// yellow, ignored ones blue and inserted ones green, and a violet line stands for removed rows. It covers both.
StraightBitmap difference_picture(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance = {},
                                  const Breakdown& breakdown = {});

/// `412 pixels differ (0.3%), by up to 17, within 10,20,30,40`, or both sizes if they differ.
std::string describe(const Comparison& comparison);

}  // namespace offstage::image

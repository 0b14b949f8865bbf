#include "image/compare/compare.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "image/codec/stored_picture.hpp"
#include "image/compare/perception.hpp"
#include "image/compare/pixel_deltas.hpp"
#include "image/photo_files.hpp"

namespace offstage::image {
namespace {

constexpr Rgba8 black{0, 0, 0, 255};
constexpr Rgba8 white{255, 255, 255, 255};

StraightBitmap plain(PixelSize size, Rgba8 color) {
  StraightBitmap bitmap(size);
  std::ranges::fill(bitmap.pixels(), color);
  return bitmap;
}

bool differ(Rgba8 first, Rgba8 second, const Tolerance& tolerance = {}) {
  return !compare(plain({1, 1}, first), plain({1, 1}, second), tolerance).passed();
}

TEST(Compare, DeltasAreTheLargestChangeOfAChannelWithAnyInstructions) {
  Noise noise;
  const auto level = [&] { return noise.next() < 64 ? 0 : noise.next(); };
  for (std::size_t length = 0; length < 200; ++length) {
    std::vector<Rgba8> first(length);
    std::vector<Rgba8> second(length);
    Bytes expected(length);
    for (std::size_t x = 0; x < length; ++x) {
      const Rgba8 a = first[x] = rgba(level(), level(), level(), level());
      const Rgba8 b = second[x] = noise.next() < 64 ? a : rgba(level(), level(), level(), level());
      const int gap = worst_gap({a.red, a.green, a.blue, a.alpha}, {b.red, b.green, b.blue, b.alpha});
      expected[x] = static_cast<std::uint8_t>(a.alpha + b.alpha == 0 ? 0 : gap);
    }
    for (const Simd simd : every_simd()) {
      Bytes deltas(length, 77);
      EXPECT_EQ(pixel_deltas(first, second, deltas, simd), worst_gap(expected, Bytes(length)));
      EXPECT_EQ(deltas, expected);
    }
  }
}

TEST(Compare, IsExactButForColourUnderZeroAlpha) {
  EXPECT_TRUE(differ(black, {0, 0, 1, 255}));
  EXPECT_TRUE(differ(black, {0, 0, 0, 254}));
  EXPECT_TRUE(differ({10, 0, 0, 1}, {11, 0, 0, 1}));
  EXPECT_TRUE(differ(white, {255, 255, 255, 0}));
  EXPECT_FALSE(differ({1, 2, 3, 0}, {200, 100, 50, 0}));
}

TEST(Compare, TolerancesForgiveAllowAndIgnore) {
  const StraightBitmap expected = plain({50, 2}, black);
  StraightBitmap actual = plain({50, 2}, black);
  std::ranges::fill(actual.row(0).subspan(10, 28), Rgba8{0, 3, 0, 255});
  actual.row(1)[45] = {17, 0, 0, 255};
  const auto words = [&](const Tolerance& tolerance) { return describe(compare(expected, actual, tolerance)); };
  EXPECT_EQ(words({}), "29 pixels differ (29.0%), by up to 17, within 10,0,36,2");
  EXPECT_EQ(words({.max_delta = 2, .max_pixels = 5}), words({}) + "; 5 allowed");
  EXPECT_EQ(words({.max_delta = 3}), "1 pixel differs (1.0%), by up to 17, within 45,1,1,1");
  EXPECT_EQ(words({.max_delta = 17}), "changes of up to 17 are forgiven");
  EXPECT_EQ(words({.ignored = {{45, 1, 900, 900}, {-5, -5, 16, 6}, {60, 0, 5, 5}}}),
            "27 pixels differ (27.0%), by up to 3, within 11,0,27,1");
  EXPECT_EQ(words({.ignored = {{0, 0, 50, 2}}}), "all changes lie in ignored areas (29 pixels)");

  const auto passes = [&](const Tolerance& tolerance) { return compare(expected, actual, tolerance).passed(); };
  EXPECT_TRUE(passes({.max_pixels = 29}));
  EXPECT_FALSE(passes({.max_pixels = 28}));
  EXPECT_TRUE(passes({.max_ratio = 0.29}));
  EXPECT_FALSE(passes({.max_ratio = 0.289}));
  EXPECT_FALSE(passes({.max_pixels = 28, .max_ratio = 1}));
  EXPECT_FALSE(passes({.max_pixels = 100, .max_ratio = 0.1}));
}

TEST(Compare, DifferentSizesFailWhateverIsAllowed) {
  const Comparison comparison = compare(plain({3, 2}, black), plain({2, 4}, black), {.max_pixels = 99});
  EXPECT_FALSE(comparison.passed());
  EXPECT_EQ(comparison.different_pixels, 2 + 4);
  EXPECT_EQ(comparison.bounds, (PixelRect{0, 0, 3, 4}));
  EXPECT_EQ(describe(comparison), "the sizes differ: 3x2 and 2x4");
  EXPECT_THROW(difference_picture(plain({20'000, 1}, black), plain({1, 20'000}, black)), Error);
}

TEST(Compare, PresetsPassTheStepsThatPixelmatchDoes) {
  const auto largest_steps = [](const Tolerance& tolerance) {
    std::vector<int> steps;
    for (const Rgba8 way : {Rgba8{1, 1, 1, 0}, Rgba8{1, 0, 0, 0}, Rgba8{0, 1, 0, 0}, Rgba8{0, 0, 1, 0}}) {
      int step = 1;
      while (step < 256 && !differ(black, rgba(way.red * step, way.green * step, way.blue * step, 255), tolerance))
        ++step;
      steps.push_back(step - 1);
    }
    return steps;
  };
  EXPECT_EQ(largest_steps({.preset = Preset::pixelmatch}), (std::vector{26, 46, 37, 78}));
  EXPECT_EQ(largest_steps({.preset = Preset::odiff}), (std::vector{26, 46, 37, 78}));
  EXPECT_EQ(largest_steps({.preset = Preset::playwright}), (std::vector{52, 93, 75, 157}));
  EXPECT_EQ(largest_steps({.preset = Preset::odiff, .threshold = 0.2}), (std::vector{52, 93, 75, 157}));
  EXPECT_EQ(largest_steps({.threshold = 0.1}), (std::vector{26, 46, 37, 78}));
  EXPECT_FALSE(differ(white, {9, 9, 9, 0}, {.preset = Preset::pixelmatch}));
}

// These verdicts are those of pixelmatch 6.0.0 and odiff 4.5.0.
TEST(Compare, OdiffRoundsAwayAStepThatIsJustOverTheThreshold) {
  for (const Rgba8 color : {Rgba8{3, 12, 70, 255}, Rgba8{6, 36, 7, 255}}) {
    EXPECT_TRUE(differ(black, color, {.preset = Preset::pixelmatch}));
    EXPECT_FALSE(differ(black, color, {.preset = Preset::odiff}));
  }
}

TEST(Compare, TheShortCutPastSmallChangesHidesNone) {
  Noise noise;
  for (int trial = 0; trial < 20'000; ++trial) {
    const double threshold = noise.next() / 255.0;
    const auto ends = [&, step = invisible_delta(threshold)] {
      const int low = noise.next() < 128 ? 0 : 255 - step;
      return noise.next() < 128 ? std::pair(low, low + step) : std::pair(low + step, low);
    };
    const std::array c{ends(), ends(), ends(), ends()};
    const Rgba8 first = rgba(c[0].first, c[1].first, c[2].first, c[3].first);
    const Rgba8 second = rgba(c[0].second, c[1].second, c[2].second, c[3].second);
    ASSERT_FALSE(looks_different(first, second, threshold) || looks_different_to_odiff(first, second, threshold));
  }
}

TEST(Compare, AnEdgeIsAntialiasingButASpeckIsNot) {
  const auto edge = [](int grey) {
    StraightBitmap bitmap = plain({9, 5}, white);
    for (int y = 0; y < 5; ++y) {
      std::ranges::fill(bitmap.row(y).first(3), black);
      bitmap.row(y)[3] = rgba(grey, grey, grey, 255);
    }
    return bitmap;
  };
  StraightBitmap moved = edge(190);
  moved.row(2)[7] = black;
  EXPECT_EQ(compare(edge(60), moved, {.preset = Preset::pixelmatch}).bounds, (PixelRect{7, 2, 1, 1}));
  EXPECT_EQ(compare(edge(60), moved, {.preset = Preset::playwright}).different_pixels, 1);
  EXPECT_EQ(compare(edge(60), moved, {.preset = Preset::odiff}).different_pixels, 6);
  EXPECT_EQ(compare(edge(60), moved, {.threshold = 0.1}).different_pixels, 6);
}

TEST(Compare, TheDifferencePictureTellsEachKindOfPixel) {
  StraightBitmap actual = plain({4, 2}, black);
  actual.row(0)[1] = actual.row(0)[3] = white;
  actual.row(0)[2] = {1, 0, 0, 255};
  const StraightBitmap picture =
      difference_picture(plain({5, 1}, black), actual, {.max_delta = 1, .ignored = {{3, 0, 1, 1}}});
  constexpr Rgba8 red{255, 0, 0, 255};
  EXPECT_EQ(std::vector(picture.pixels().begin(), picture.pixels().end()),
            (std::vector<Rgba8>{
                {204, 204, 204, 255}, red, {255, 200, 0, 255}, {154, 204, 255, 255}, red, red, red, red, red, {}}));
}

Bytes deep_png(const std::vector<std::uint16_t>& rgb) {
  Bytes row{0};
  for (const unsigned sample : rgb) extend(row, Bytes{std::uint8_t(sample >> 8), std::uint8_t(sample)});
  Bytes file;
  append_png_signature(file);
  append_png_chunk(file, {"IHDR", Bytes{0, 0, 0, std::uint8_t(rgb.size() / 3), 0, 0, 0, 1, 16, 2, 0, 0, 0}});
  append_png_chunk(file, {"IDAT", deflated(row, Effort::moderate)});
  append_png_chunk(file, {"IEND", {}});
  return file;
}

Bytes deep_tiff(const std::vector<std::uint16_t>& rgb) {
  std::vector<std::uint16_t> row = rgb;
  return tiff_with({static_cast<int>(rgb.size() / 3), 1}, {.depth = 16},
                   [&](TIFF* tiff) { TIFFWriteScanline(tiff, row.data(), 0, 0); });
}

TEST(Compare, SixteenBitsAreNotRoundedAway) {
  for (const auto write : {deep_png, deep_tiff}) {
    const Bytes file = write({2570, 2570, 2570, 2570, 2571, 2570, 2570, 2570, 2570 + 258});
    const StoredPicture stored = read_stored(file, {});
    ASSERT_TRUE(stored.is_rounded);
    const DeepPixels deep = read_deep(file, {});
    EXPECT_EQ(deep.at(1), (Rgba16{2570, 2571, 2570, 65535}));
    EXPECT_EQ(describe(compare(plain({3, 1}, {10, 10, 10, 255}), {stored.bitmap, deep})),
              "2 pixels differ (66.7%), by up to 2, within 1,0,2,1");
  }
  EXPECT_EQ(deep_delta({0, 0, 0, 0}, {65535, 0, 0, 0}), 0);
  EXPECT_EQ(deep_delta({0, 0, 0, 1}, {65535, 0, 0, 1}), 255);
}

}  // namespace
}  // namespace offstage::image

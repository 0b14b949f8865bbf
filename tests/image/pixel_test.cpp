#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <stdexcept>
#include <vector>

#include "image/alpha.hpp"
#include "image/blur.hpp"
#include "image/pictures.hpp"
#include "image/resize.hpp"

namespace offstage::image {
namespace {

/// Every level against every alpha, in rows that leave part of a vector.
Bitmap every_level_and_alpha() {
  return painted({259, 256}, [](int x, int y) { return rgba(x % 256, 255 - x % 256, x * 7 % 256, y); });
}

template <class Convert, class Formula>
void expect_formula(const Convert& convert, const Formula& formula) {
  Bytes expected = levels_of(every_level_and_alpha());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    expected[i] = static_cast<std::uint8_t>(std::min(255L, std::lround(formula(expected[i], expected[i | 3], i % 4))));
  }
  for (const Simd simd : every_simd()) {
    Bitmap bitmap = every_level_and_alpha();
    for (int y = 0; y < bitmap.height(); ++y) convert(bitmap.row(y), simd);
    EXPECT_EQ(worst_gap(levels_of(bitmap), expected), 0);
  }
}

TEST(Alpha, PremultiplyRoundsExactly) {
  expect_formula(premultiply, [](double level, double alpha, int c) { return c == 3 ? alpha : level * alpha / 255; });
}

TEST(Alpha, UnpremultiplyRoundsExactlyAndClearsHiddenColour) {
  expect_formula(unpremultiply,
                 [](double level, double alpha, int c) { return c == 3 || alpha == 0 ? alpha : level * 255 / alpha; });
}

TEST(Alpha, UnderlayIsSourceOver) {
  expect_formula([](std::span<Rgba8> row, Simd simd) { underlay(row, {50, 100, 150, 200}, simd); },
                 [](double level, double alpha, int c) { return level + 50 * (c + 1) * (255 - alpha) / 255; });
}

TEST(Alpha, OneTranslucentPixelAnywhereIsSeen) {
  Bitmap bitmap = flat({600, 1}, {0, 0, 0, 255});
  EXPECT_TRUE(is_opaque(bitmap.pixels()));
  for (Rgba8& pixel : bitmap.pixels()) {
    pixel.alpha = 254;
    ASSERT_FALSE(is_opaque(bitmap.pixels()));
    pixel.alpha = 255;
  }
}

/// For each output along an axis, the weight of each input.
using Matrix = std::vector<std::vector<double>>;

Matrix gaussian_matrix(int size, double sigma, BlurEdge edge) {
  const int reach = static_cast<int>(6 * sigma) + 1;
  std::vector<double> kernel;
  double total = 0;
  for (int d = -reach; d <= reach; ++d) {
    total += kernel.emplace_back(d == 0 ? 1 : std::exp(-0.5 * d * d / std::max(sigma * sigma, 1e-9)));
  }
  Matrix matrix(size, std::vector<double>(size));
  for (int i = 0; i < size; ++i) {
    for (int d = -reach; d <= reach; ++d) {
      const int from = std::clamp(i + d, 0, size - 1);
      if (from == i + d || edge == BlurEdge::clamp) matrix[i][from] += kernel[d + reach] / total;
    }
  }
  return matrix;
}

/// Filters each row of RGBA, and makes it a column.
std::vector<double> filtered_and_turned(const std::vector<double>& levels, const Matrix& matrix) {
  const std::size_t width = matrix[0].size();
  const std::size_t height = levels.size() / 4 / width;
  std::vector<double> result(matrix.size() * height * 4);
  for (std::size_t out = 0; out < matrix.size(); ++out) {
    for (std::size_t in = 0; in < width; ++in) {
      const double weight = matrix[out][in];
      double* to = &result[out * height * 4];
      const double* from = &levels[in * 4];
      for (std::size_t i = 0; i < height * 4 && weight != 0; ++i) to[i] += weight * from[i / 4 * width * 4 + i % 4];
    }
  }
  return result;
}

Bytes filtered(const Bitmap& bitmap, const Matrix& across, const Matrix& down) {
  const Bytes levels = levels_of(bitmap);
  Bytes result;
  for (const double level : filtered_and_turned(filtered_and_turned({levels.begin(), levels.end()}, across), down)) {
    result.push_back(static_cast<std::uint8_t>(std::clamp(std::lround(level), 0L, 255L)));
  }
  return result;
}

/// Red is a line along two edges, green is stripes that a coarse grid would alias, blue is a block, and alpha has a
/// hole.
Bitmap blur_trial(PixelSize size, Vec2 sigma) {
  const auto stripe = [](int at, double spread) { return std::sin(at * 3.7 / std::max(spread, 1.2)) > 0; };
  return painted(size, [&](int x, int y) {
    if (x > size.width * 3 / 4 && y < size.height / 3) return Rgba8{};
    return rgba(x == 0 || y == size.height - 1 ? 255 : 0, stripe(x, sigma.x) != stripe(y, sigma.y) ? 255 : 0,
                x > size.width / 3 && y > size.height / 2 ? 255 : 0, 255);
  });
}

TEST(Blur, IsWithinALevelOfAGaussianWithEverySimd) {
  Blurrer kept;
  for (const PixelSize size : {PixelSize{1, 1}, {2, 3}, {150, 1}, {1, 150}, {61, 43}}) {
    for (const Vec2 sigma : {Vec2{0, 0},
                             {0.19, 0.3},
                             {0.5, 1},
                             {1.59, 1.59},
                             {1.6, 1.6},
                             {2.5, 0},
                             {0, 3},
                             {4, 4},
                             {1, 11},
                             {12, 0.7},
                             {32, 20},
                             {300, 0},
                             {2000, 90}}) {
      for (const BlurEdge edge : {BlurEdge::transparent, BlurEdge::clamp}) {
        SCOPED_TRACE(testing::Message() << size.width << " x " << size.height << ", sigma " << sigma.x << ", "
                                        << sigma.y << ", clamp " << (edge == BlurEdge::clamp));
        Bitmap bitmap = blur_trial(size, sigma);
        const Bytes truth =
            filtered(bitmap, gaussian_matrix(size.width, sigma.x, edge), gaussian_matrix(size.height, sigma.y, edge));
        kept.blur(bitmap, sigma, edge);
        EXPECT_LE(worst_gap(levels_of(bitmap), truth), 1);
        for (const Simd simd : every_simd()) {
          Bitmap twin = blur_trial(size, sigma);
          Blurrer(simd).blur(twin, sigma, edge);
          EXPECT_EQ(worst_gap(levels_of(bitmap), levels_of(twin)), 0);
        }
      }
    }
  }
}

/// From 0 to `brightest`.
std::vector<FloatPixel> floats_of(const Bitmap& bitmap, float brightest) {
  const auto scaled = [&](int level) { return static_cast<float>(level) * brightest / 255; };
  std::vector<FloatPixel> pixels;
  for (const Rgba8 p : bitmap.pixels())
    pixels.push_back({scaled(p.red), scaled(p.green), scaled(p.blue), scaled(p.alpha)});
  return pixels;
}

TEST(Blur, OfFloatsKeepsWhatBytesWouldRoundAway) {
  constexpr PixelSize size{61, 43};
  constexpr float faint = 0.001F;
  for (const Vec2 sigma : {Vec2{0.5, 1}, {4, 4}, {1, 11}, {32, 0}}) {
    for (const BlurEdge edge : {BlurEdge::transparent, BlurEdge::clamp}) {
      const Bitmap trial = blur_trial(size, sigma);
      const Bytes truth =
          filtered(trial, gaussian_matrix(size.width, sigma.x, edge), gaussian_matrix(size.height, sigma.y, edge));
      std::vector<FloatPixel> pixels = floats_of(trial, faint);
      Blurrer().blur(pixels, size, sigma, edge);
      for (std::size_t i = 0; i < truth.size(); ++i) ASSERT_NEAR(pixels[i / 4][i % 4] * 255 / faint, truth[i], 1.5);
      for (const Simd simd : every_simd()) {
        std::vector<FloatPixel> twin = floats_of(trial, faint);
        Blurrer(simd).blur(twin, size, sigma, edge);
        EXPECT_TRUE(twin == pixels);
      }
    }
  }
}

TEST(Blur, OfWhiteFloatsNeverPassesOne) {
  for (const double sigma : {0.4, 0.9, 1.5, 4.0, 33.0}) {
    std::vector<FloatPixel> pixels(std::size_t{203} * 71, {1, 1, 1, 1});
    Blurrer().blur(pixels, {203, 71}, {sigma, sigma}, BlurEdge::clamp);
    EXPECT_TRUE(std::ranges::all_of(pixels, [](FloatPixel pixel) { return pixel[0] > 0.99999F && pixel[0] <= 1; }));
  }
}

TEST(Blur, IsTheSameOnAnyNumberOfThreads) {
  Blurrer blurrer;
  for (const PixelSize size : {PixelSize{701, 503}, {16'001, 21}}) {
    const Bitmap source = noisy(size, false);
    for (const Vec2 sigma : {Vec2{1, 1.5}, {3, 0}, {1.6, 1.6}, {0, 9}, {70, 70}, {1, 900}}) {
      const auto blurred = [&](int threads) {
        ThreadPool pool(threads);
        Bitmap bitmap(size);
        std::ranges::copy(source.pixels(), bitmap.pixels().begin());
        blurrer.blur(bitmap, sigma, BlurEdge::clamp, &pool);
        return levels_of(bitmap);
      };
      const Bytes alone = blurred(1);
      for (const int threads : {2, 5}) EXPECT_TRUE(blurred(threads) == alone) << sigma.y << " on " << threads;
    }
  }
}

TEST(Blur, KeepsFlatColourExact) {
  Blurrer blurrer;
  for (const double sigma : {0.4, 1.5, 4.0, 33.0, 5e3, 1e30}) {
    for (const Rgba8 color : {Rgba8{255, 254, 1, 255}, Rgba8{3, 77, 128, 129}}) {
      Bitmap bitmap = flat({203, 71}, color);
      blurrer.blur(bitmap, {sigma, sigma}, BlurEdge::clamp);
      EXPECT_EQ(worst_gap(levels_of(bitmap), levels_of(flat({203, 71}, color))), 0) << sigma;
    }
  }
}

Bitmap block_on_nothing(Rgba8 color) {
  return painted({64, 64}, [&](int x, int y) { return x >= 21 && x < 43 && y >= 21 && y < 43 ? color : Rgba8{}; });
}

TEST(Blur, KeepsRedOverTransparencyPure) {
  for (const double sigma : {1.0, 6.0, 20.0}) {
    Bitmap bitmap = block_on_nothing({255, 0, 0, 255});
    Blurrer().blur(bitmap, {sigma, sigma}, BlurEdge::transparent);
    EXPECT_GT(bitmap.row(32)[20].alpha, 0);
    for (const Rgba8 pixel : bitmap.pixels()) ASSERT_EQ(pixel, rgba(pixel.alpha, 0, 0, pixel.alpha));
  }
}

double reference_weight(Kernel kernel, int input, int output, double step) {
  if (kernel == Kernel::area) {
    return std::max(0.0, std::min(input + 1.0, (output + 1) * step) - std::max(input + 0.0, output * step));
  }
  const auto sinc = [](double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); };
  const double x = (input + 0.5 - (output + 0.5) * step) / std::max(step, 1.0);
  return std::abs(x) < 3 ? sinc(x) * sinc(x / 3) : 0;
}

Matrix resize_matrix(int inputs, int outputs, Kernel kernel) {
  Matrix matrix(outputs);
  for (int output = 0; output < outputs; ++output) {
    double total = 0;
    for (int input = 0; input < inputs; ++input) {
      total += matrix[output].emplace_back(reference_weight(kernel, input, output, 1.0 * inputs / outputs));
    }
    for (double& weight : matrix[output]) weight /= total;
  }
  return matrix;
}

TEST(Resize, FollowsItsKernelWithEverySimd) {
  const Bitmap source = noisy({45, 38}, true);
  const PixelRect all = PixelRect::of(source.size());
  for (const Kernel kernel : {Kernel::area, Kernel::lanczos}) {
    for (const PixelSize size : {PixelSize{1, 1}, {15, 19}, {22, 7}, {45, 38}, {45, 5}, {70, 81}}) {
      const Bytes result = levels_of(resize(source, Level::of(all, size, kernel)));
      const Bytes truth =
          filtered(source, resize_matrix(45, size.width, kernel), resize_matrix(38, size.height, kernel));
      EXPECT_LE(worst_gap(result, truth), size == source.size() ? 0 : 1) << size.width << " x " << size.height;
      for (const Simd simd : every_simd()) {
        EXPECT_EQ(worst_gap(result, levels_of(resize(source, Level::of(all, size, kernel), nullptr, simd))), 0);
      }
    }
  }
}

TEST(Resize, IsTheSameOnAnyNumberOfThreads) {
  const Bitmap source = noisy({811, 703}, false);
  const PixelRect region{5, 9, 800, 690};
  ThreadPool pool(5);
  for (const Kernel kernel : {Kernel::area, Kernel::lanczos}) {
    for (const PixelSize size : {PixelSize{90, 1}, {33, 13}, {301, 257}, {500, 901}}) {
      EXPECT_TRUE(levels_of(resize(source, Level::of(region, size, kernel), &pool)) ==
                  levels_of(resize(source, Level::of(region, size, kernel))));
    }
  }
}

TEST(Resize, SeesNothingOutsideItsRegion) {
  const Bitmap sheet = block_on_nothing({200, 100, 50, 255});
  for (const Kernel kernel : {Kernel::area, Kernel::lanczos}) {
    for (const PixelSize size : {PixelSize{9, 5}, {50, 31}}) {
      EXPECT_EQ(levels_of(resize(sheet, Level::of({21, 21, 22, 22}, size, kernel))),
                levels_of(flat(size, {200, 100, 50, 255})));
    }
  }
  EXPECT_THROW(resize(sheet, Level::of({60, 0, 5, 5}, {2, 2}, Kernel::area)), std::invalid_argument);
}

TEST(Resize, LeavesNoFringeRoundTransparency) {
  const Bitmap sheet = block_on_nothing({200, 100, 0, 255});
  for (const PixelSize size : {PixelSize{23, 23}, {150, 150}}) {
    const Bitmap result = resize(sheet, Level::of(PixelRect::of(sheet.size()), size, Kernel::lanczos));
    for (const Rgba8 pixel : result.pixels()) {
      ASSERT_NEAR(pixel.red, pixel.alpha * 200 / 255.0, 1);
      ASSERT_NEAR(pixel.green, pixel.alpha * 100 / 255.0, 1);
    }
  }
}

}  // namespace
}  // namespace offstage::image

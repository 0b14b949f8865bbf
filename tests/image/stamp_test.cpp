#include "image/stamp.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace offstage::image {
namespace {

Bitmap noise(PixelSize size, unsigned seed) {
  std::mt19937 random(seed);
  Bitmap bitmap(size);
  for (Rgba8& pixel : bitmap.pixels()) {
    const auto alpha = static_cast<std::uint8_t>(random());
    const auto level = [&] { return static_cast<std::uint8_t>(random() % (alpha + 1U)); };
    pixel = {level(), level(), level(), alpha};
  }
  return bitmap;
}

TEST(Stamps, GiveTheSameBytesWithAnyInstructionsAndInAnyWindows) {
  constexpr PixelRect all{0, 0, 45, 30};
  const Bitmap picture = noise({24, 24}, 1);
  for (int i = 0; i < 300; ++i) {
    const Affine turn = i % 4 == 0 ? Affine{} : Affine::rotation(i * 7.3);
    Stamp stamp{.picture = &picture,
                .region = {24 - (1 + i % 23), 24 - (1 + i % 19), 1 + i % 23, 1 + i % 19},
                .to_texels = turn * Affine::translation({-3.0 - i % 3, -2}),
                .nearest = i % 5 == 0,
                .spread = i % 3 == 1 ? Vec2{0.3, 0.1} : Vec2{},
                .tint = {0.5F, 0.25F, 0.75F, i % 2 == 0 ? 1 : 0.75F},
                .adds = i % 7 == 0,
                .area = {5, 2, 1 + i % 40, 1 + i % 11}};
    if (i % 2 == 1) stamp.edges = {{{turn.x_axis, 2}, {turn.y_axis, 3}, {-turn.x_axis, 20}, {-turn.y_axis, 25}}};
    Bitmap whole = noise(all.size(), 2);
    const Bitmap under = noise(all.size(), 2);
    apply_stamp(stamp, all, whole, all, Simd::baseline);
    for (const PixelRect window : {all, PixelRect{9, 3, 21, 5}}) {
      Bitmap part(window.size());
      const auto row_of = [&](const Bitmap& from, int y) {
        return from.row(window.y + y).subspan(window.x, window.width);
      };
      for (int y = 0; y < window.height; ++y) std::ranges::copy(row_of(under, y), part.row(y).begin());
      apply_stamp(stamp, window, part, window);
      for (int y = 0; y < window.height; ++y) ASSERT_TRUE(std::ranges::equal(part.row(y), row_of(whole, y))) << i;
    }
  }
}

TEST(Stamps, GoOverAsTheFormulaSays) {
  const Bitmap picture = noise({256, 16}, 3);
  const Bitmap under = noise(picture.size(), 4);
  Bitmap result = noise(picture.size(), 4);
  const PixelRect all = PixelRect::of(picture.size());
  apply_stamp({.picture = &picture, .region = all, .area = all}, all, result, all);
  for (std::size_t i = 0; i < result.pixels().size(); ++i) {
    const Rgba8 over = picture.pixels()[i];
    ASSERT_NEAR(result.pixels()[i].green, over.green + under.pixels()[i].green * (1 - over.alpha / 255.0), 0.5);
  }
}

}  // namespace
}  // namespace offstage::image

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "render/stage.hpp"
#include "support/failure.hpp"

namespace offstage::render::stage {
namespace {

using draw::Blur;

/// A white `rect` blurred in its own space.
Formula blurred_rect(const Rect& rect, Vec2 sigma, const Affine& transform = {}) {
  return [rect, sigma, to_own = transform.inverse().value_or(Affine{})](int x, int y) {
    const Vec2 p = to_own.point(centre(x, y));
    return white(blurred_band(p.x, rect.left, rect.right, sigma.x) * blurred_band(p.y, rect.top, rect.bottom, sigma.y));
  };
}

TEST(Clips, CutOnceAndDoNotIsolate) {
  const RoundRect shape{{-9, -7, 9, 7}, {5, 5}};
  const Rect all{0, 0, 24, 24};
  for (const Affine& transform : {turned(0, {12, 12}), turned(30, {12, 12}), Affine{{1, 0}, {0.5, 1}, {12, 12}}}) {
    const draw::Item add = blended(box(all, Color{0.5, 0, 0, 1}), draw::Blend::add());
    const auto expected = [&](int x, int y) { return Levels{255 * share_inside(shape, transform, x, y), 0, 255, 255}; };
    EXPECT_TRUE(matches(drawn({24, 24}, {{draw::Clip{shape, {add, add}}, transform}}, blue), expected, 5));
  }
  EXPECT_EQ(work_of({24, 24}, {{draw::Clip{{{2, 2, 9, 9}}, {box(all)}}}}).layers, 1);
}

TEST(Layers, TintOnceAndMask) {
  draw::Item pair = layer({box({0, 0, 3, 1}), box({0, 0, 3, 1})}, {});
  pair.tint = red.faded(0.5);
  std::get<draw::Layer>(pair.what).mask = {box({0, 0, 1.5, 1}, blue)};
  const auto expected = [](int x, int) { return Levels{127.5 - 63.75 * x, 0, 0, 127.5 - 63.75 * x}; };
  EXPECT_TRUE(matches(drawn({3, 1}, {pair}), expected, 1));
}

TEST(Layers, AreOnlyAsLargeAsTheyMustBe) {
  const Counts small = work_of({500, 500}, {layer({box({100, 100, 110, 110})}, {Blur{{2, 2}}})}, red);
  EXPECT_LE(small.layer_pixels, 500 * 500 + 26 * 26);
  const Rect all{0, 0, 500, 500};
  EXPECT_EQ(work_of({500, 500}, {layer({box(all)}, {Blur{{2, 2}, Blur::Edge::clamp}}, {}, all)}).layers, 1);
}

class Blurs : public testing::Test {
 protected:
  static image::Bitmap blurred(PixelSize size, const Rect& rect, const Blur& blur, const Affine& transform = {},
                               std::optional<Rect> owner_box = {}) {
    return drawn(size, {layer({box(rect, Color::white(), transform)}, {blur}, transform, owner_box)});
  }
};

TEST_F(Blurs, AreGaussianAndSeeBeyondTheCanvas) {
  const Rect rect{-40, 30, 50, 140};
  for (const Vec2 sigma : {Vec2{2, 2}, {4, 9}, {20, 3}, {70, 33}}) {
    EXPECT_TRUE(matches(blurred({100, 100}, rect, {sigma}), blurred_rect(rect, sigma), 3)) << sigma.x;
  }
  const Rect outside{-30, 0, -2, 20};
  EXPECT_TRUE(matches(blurred({20, 20}, outside, {{5, 5}}), blurred_rect(outside, {5, 5}), 3));
}

TEST_F(Blurs, FollowTheirOwner) {
  const Rect rect{-20, -10, 20, 10};
  const Affine stretched = turned(30, {50, 50}) * Affine::scaling({1.5, 0.8});
  for (const Affine& transform : {turned(30, {50, 50}), turned(90, {50, 50}), stretched}) {
    for (const Vec2 sigma : {Vec2{4, 4}, {9, 4}}) {
      EXPECT_TRUE(matches(blurred({100, 100}, rect, {sigma}, transform), blurred_rect(rect, sigma, transform), 3));
    }
  }
}

TEST_F(Blurs, ClampRepeatsTheBoxEdgeAndStaysInside) {
  for (const double sigma : {3, 25}) {
    const auto expected = [&](int x, int) {
      return white(x >= 5 && x < 55 ? blurred_band(x + 0.5, -1e9, 6, sigma) : 0);
    };
    const Blur blur{{sigma, sigma}, Blur::Edge::clamp};
    EXPECT_TRUE(matches(blurred({60, 20}, {5, 0, 6, 20}, blur, {}, Rect{5, 0, 55, 20}), expected, 3)) << sigma;
  }
  const Rect rect{-10, -8, 10, 8};
  for (const Affine& transform : {turned(0, {16.25, 16.5}), turned(30, {16, 16})}) {
    const auto sharp = [&](int x, int y) { return white(share_inside({rect}, transform, x, y)); };
    EXPECT_TRUE(matches(blurred({32, 32}, rect, {{4, 4}, Blur::Edge::clamp}, transform, rect), sharp, 12));
  }
}

TEST_F(Blurs, OfHugeReachTakeFewPixels) {
  const Rect rect{-900, -700, 400, 2000};
  const Affine transform = Affine::scaling({10, 10});
  const std::int64_t before = renderer().counts().layer_pixels;
  EXPECT_TRUE(
      matches(blurred({64, 64}, rect, {{1000, 1000}}, transform), blurred_rect(rect, {1000, 1000}, transform), 3));
  EXPECT_LT(renderer().counts().layer_pixels - before, 1'000'000);
}

TEST(Shadows, LieBehindAndTurnWithTheirOwner) {
  // The owner's +x is down the screen, at twice the size.
  const Affine transform = turned(90, {30, 10}) * Affine::scaling({2, 2});
  for (const double distance : {12.0, 50'000.0}) {
    const draw::Items items{box({-distance + 12, 0, -distance + 17, 5}, red, transform),
                            box({0, 10, 5, 15}, red, transform)};
    const draw::Item item = layer(items, {draw::Shadow{{distance, 0}, 1.5, blue.faded(0.5)}}, transform);
    const image::Bitmap result = drawn({50, 60}, {item});
    EXPECT_EQ(at(result, 5, 15), (Levels{255, 0, 0, 255}));
    for (int y = 26; y < 60; ++y) {
      const double cast = blurred_rect({20, 34, 30, 44}, {3, 3})(25, y)[3] / 2;
      EXPECT_NEAR(at(result, 25, y)[2], cast, 3) << distance << " " << y;
    }
  }
}

TEST(ColorMatrices, WorkOnStraightColour) {
  draw::ColorMatrix swap{{0, 0, 1, 0, 0, 0, 0, 0, 0, 0.5, 2, 0, 0, 0, 0, 0, 0, 0, 1, 0}};
  const draw::Items content{box({0, 0, 1, 1}, Color{0.8, 0, 0.2, 0.6})};
  const Rect owner{0, 0, 2, 1};
  std::array row{Levels{30.6, 76.5, 153, 153}, white(0), white(0)};
  const auto expected = [&](int x, int) { return row[x]; };
  EXPECT_TRUE(matches(drawn({3, 1}, {layer(content, {swap}, {}, owner)}), expected, 1));
  swap.rows.back() = 0.4;
  row = {Levels{51, 127.5, 255, 255}, {0, 51, 0, 102}, white(0)};
  EXPECT_TRUE(matches(drawn({3, 1}, {layer(content, {swap}, {}, owner)}), expected, 1.5));
}

TEST(Lookups, MoveAlongTheirOwnersAxes) {
  const Affine transform = turned(90, {4, 0});
  const Rect rect{0, 0, 8, 4};
  const draw::Items content{sprite(source_of(picture_of({8, 4}, noise)), rect, transform)};
  const auto looked_up = [&](const draw::Lookup& lookup) {
    return drawn({4, 8}, {layer(content, {lookup}, transform)});
  };
  EXPECT_TRUE(matches(
      looked_up({{Affine::translation({0.375, 0})}}), [](int x, int y) { return noise((y + 3) % 8, 3 - x); }, 0));
  const Picture map = picture_of({1, 1}, [](int, int) { return Levels{255, 0, 0, 255}; });
  EXPECT_TRUE(matches(looked_up({{}, map, {4, 2}}), [](int x, int y) { return noise((y + 2) % 8, (6 - x) % 4); }, 0));
  // The rows' centres lie a quarter of a cycle apart, from 0.
  const draw::Lookup waved{.wave = draw::Lookup::Wave{2, 4, 0.875}};
  const auto swung = [](int x, int y) { return noise((y + std::array{0, 2, 0, 6}[3 - x]) % 8, 3 - x); };
  EXPECT_TRUE(matches(looked_up(waved), swung, 1));
}

TEST(Lookups, DoNotAlias) {
  const Rect rect{0, 0, 64, 64};
  const Picture stripes = picture_of({64, 64}, [](int x, int) { return white(x % 2); });
  const draw::Item item = layer({sprite(source_of(stripes), rect)}, {draw::Lookup{{Affine::scaling({7, 1})}}});
  EXPECT_TRUE(matches(drawn({64, 64}, {item}), [](int, int) { return white(0.5); }, 2));
}

TEST(Backdrops, BlurWhatIsBehindInsideClipsAndLayers) {
  const draw::Item right = box({30, 0, 60, 20});
  draw::Item pane{draw::Backdrop{{{10, 0, 31, 20}}, {Blur{{3, 3}, Blur::Edge::clamp}}}};
  pane.tint.alpha = 0.75;
  const auto expected = [](int x, int) {
    const double sharp = x >= 30 ? 1 : 0;
    return white(x >= 10 && x < 31 ? std::lerp(sharp, blurred_band(x + 0.5, 30, 1e9, 3), 0.75) : sharp);
  };
  EXPECT_TRUE(matches(drawn({60, 20}, {right, pane}), expected, 3));
  EXPECT_TRUE(matches(drawn({60, 20}, {right, {draw::Clip{{{9.5, 0, 31, 20}}, {pane}}}}), expected, 3));
  EXPECT_TRUE(matches(drawn({31, 20}, {layer({right, pane}, {})}), expected, 3));
  // A layer hides from it what lies further back.
  EXPECT_TRUE(
      matches(drawn({60, 20}, {right, layer({pane}, {})}), [](int x, int) { return white(x >= 30 ? 1 : 0); }, 0));
}

TEST(Backdrops, FollowTheirOwner) {
  const draw::Item pane{draw::Backdrop{{{-99, -99, 99, 99}}, {Blur{{6, 0}, Blur::Edge::clamp}}}, turned(60, {20, 20})};
  const auto expected = [](int x, int) { return white(blurred_band(x + 0.5, 20, 1e9, 3)); };
  EXPECT_TRUE(matches(drawn({40, 40}, {box({20, 0, 40, 40}), pane}), expected, 4));
}

/// Boxes, sprites, layers and blends, the same for the same seed.
draw::Item some_item(Seed seed) {
  const auto number = [&](std::uint64_t part, double max) { return seed.with(part).uniform() * max; };
  const Affine place = turned(number(0, 2) < 1 ? 0 : number(1, 90), {number(2, 100), number(3, 100)});
  const Color color{number(4, 1), number(5, 1), number(6, 1), number(7, 1)};
  draw::Item shape = box({0, 0, number(8, 150), number(9, 150)}, color, place, {3, 3});
  switch (static_cast<int>(number(10, 5))) {
    case 0: return sprite(source_of(picture_of({16, 16}, noise)), {0, 0, number(8, 40), number(9, 40)}, place);
    case 1: return layer({shape}, {Blur{{2, 2}}});
    case 2: return blended(shape, draw::Blend::multiply());
    case 3: return blended(shape, draw::Blend::erase());
    default: return shape;
  }
}

TEST(Frames, DrawWhatTheyShareAtTheBackOnceWithTheSamePixels) {
  constexpr PixelSize size{160, 160};
  const auto frame = [](std::uint64_t number) {
    constexpr std::array<std::uint64_t, 8> shared{9, 9, 9, 4, 4, 12, 12, 12};
    draw::Items items;
    for (std::uint64_t i = 0; i < 12; ++i)
      items.push_back(some_item(Seed().with(i).with(i < shared[number] ? 0 : number + 1)));
    return items;
  };
  std::vector<image::Bitmap> alone;
  for (std::uint64_t number = 0; number < 8; ++number) {
    drawn({1, 1}, {});
    alone.push_back(drawn(size, frame(number), blue));
  }
  for (std::uint64_t number = 0; number < 8; ++number) {
    const image::Bitmap in_turn = drawn(size, frame(number), blue);
    EXPECT_TRUE(std::ranges::equal(in_turn.pixels(), alone[number].pixels())) << number;
  }
  draw::Items one_more = frame(7);
  one_more.push_back(box({0, 0, 5, 5}));
  EXPECT_LE(work_of(size, one_more, blue).draw_calls, 2);  // A copy of the rest, and the box.
}

TEST(Passes, PastALimitAreRefusedAndLeaveNoTrace) {
  const Rect vast{0, 0, 1e6, 10};
  const auto wide = [&] { drawn({8, 8}, {box({0, 0, 8, 8}), layer({box(vast)}, {draw::Lookup{}})}); };
  EXPECT_TRUE(test::mentions(test::failure_of(wide), {"1000000", "limit"}));
  const auto many = [] { drawn({8, 8}, {layer({box({0, 0, 8, 8})}, {1000, draw::ColorMatrix{}})}); };
  EXPECT_TRUE(test::mentions(test::failure_of(many), {"passes", "limit"}));
  EXPECT_TRUE(matches(drawn({8, 8}, {}), [](int, int) { return white(0); }, 0));
}

}  // namespace
}  // namespace offstage::render::stage

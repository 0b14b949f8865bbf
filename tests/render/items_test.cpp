#include <algorithm>
#include <cmath>

#include "render/stage.hpp"
#include "support/failure.hpp"

namespace offstage::render::stage {
namespace {

using draw::Blend;
using draw::Factor;
using draw::Wrap;

Levels grey(double level) { return {level, level, level, 255}; }

draw::Item quad(const draw::Source& source, Vec2 size) {
  return {draw::Mesh{
      {{{0, 0}, {0, 0}}, {{size.x, 0}, {1, 0}}, {{0, size.y}, {0, 1}}, {size, {1, 1}}}, {0, 1, 2, 1, 2, 3}, source}};
}

draw::Item outline(const RoundRect& shape, const Affine& transform = {}) {
  return {draw::Outline{std::make_shared<Path>(Path::of(shape)), FillRule::nonzero, Color::white()}, transform};
}

TEST(Boxes, CoverTheirExactArea) {
  struct Case {
    RoundRect shape;
    Affine transform;
    double tolerance;
  };
  const Affine skewed{{1, 0}, {0.9, 1}, {16, 16}};
  for (const auto& [shape, transform, tolerance] : std::vector<Case>{
           {{{3.25, 4.5, 20.75, 9.1}}, {}, 1},
           {{{3, 4.2, 29, 4.3}}, {}, 1},
           {{{-10, -6, 10, 6}}, turned(30, {16, 16}), 12},
           {{{-40, -0.1, 40, 0.1}}, turned(45, {16.3, 16}), 2},
           {{{-8, -6, 8, 6}}, skewed, 3},
           {{{-12, -12, 12, 12}, {12, 12}}, turned(0, {16.3, 15.6}), 3},
           {{{-13, -8, 13, 8}, {4, 4}}, turned(20, {16, 16}), 5},
           {{{-14, -7, 14, 7}, {14, 7}}, turned(70, {16, 16}), 5},
           {{{-14, -0.4, 14, 0.4}, {14, 0.4}}, turned(10, {16, 16}), 6},
           {{{5.2, 5.1, 6, 5.9}, {0.4, 0.4}}, {}, 6},
       }) {
    const auto expected = [&](int x, int y) { return white(share_inside(shape, transform, x, y)); };
    EXPECT_TRUE(matches(drawn({32, 32}, {box(shape.rect, Color::white(), transform, shape.radii.each[0])}), expected,
                        tolerance))
        << shape.rect.left << " " << shape.rect.top;
  }
}

TEST(Boxes, SurviveHugeAndSingularTransforms) {
  const auto half = [](int x, int) { return white(x > 4 ? 1 : x == 4 ? 0.75 : 0); };
  EXPECT_TRUE(matches(drawn({8, 8}, {box({4.25, -1e12, 1e12, 1e12})}), half, 1));
  const auto diagonal = [](int x, int y) { return white(y > x ? 1 : y == x ? 0.5 : 0); };
  const Affine vast = Affine::rotation(45) * Affine::scaling({1e9, 1e9});
  EXPECT_TRUE(matches(drawn({8, 8}, {box({-1, 0, 1, 1}, Color::white(), vast)}), diagonal, 1));
  const auto nothing = [](int, int) { return white(0); };
  EXPECT_TRUE(
      matches(drawn({8, 8}, {box({0, 0, 8, 8}, red, Affine::scaling({1, 0})), box({1e11, 0, 1e12, 8})}), nothing, 0));
  const auto overflow = [] { drawn({8, 8}, {box({0, 0, 8, 8}, red, Affine::scaling({1e200, 1e200}))}); };
  EXPECT_TRUE(test::mentions(test::failure_of(overflow), {"limit"}));
  EXPECT_TRUE(test::mentions(test::failure_of([] { drawn({20'000, 1}, {}); }), {"20000", "limit"}));
}

TEST(Outlines, LargerThanTheAtlasKeepTheirPlace) {
  const auto expected = [](int x, int y) { return white(y == 1 && x >= 3 && x < 1490 ? 1 : 0); };
  EXPECT_TRUE(matches(drawn({1500, 3}, {outline({{3, 1, 1490, 2}})}), expected, 0));
}

TEST(Gradients, MixPremultipliedAndKeepHardEdges) {
  using draw::Gradient;
  const auto paint = [](const Gradient& gradient) { return std::make_shared<const Gradient>(gradient); };
  const auto fading = paint({Gradient::Kind::radial, {20, 20}, {20, 36}, {{0.25, red}, {1, {0, 1, 0, 0}}}});
  const auto disc = [](int x, int y) {
    const double level = 255 * std::clamp((16 - length(centre(x, y) - Vec2{20, 20})) / 12, 0.0, 1.0);
    return Levels{level, 0, 0, level};
  };
  EXPECT_TRUE(matches(drawn({40, 40}, {box({0, 0, 40, 40}, fading)}), disc, 1));
  const Color black = Color::black();
  const auto stepped = paint(
      {Gradient::Kind::linear, {0, 0}, {2000, 0}, {{0.1, black}, {0.3, red}, {0.3, blue}, {0.5, blue}, {0.9, black}}});
  const auto bands = [](int x, int) {
    if (x < 600) return Levels{255 * std::max(0.0, x + 0.5 - 200) / 400, 0, 0, 255};
    return Levels{0, 0, 255 * std::clamp((1800 - x - 0.5) / 800, 0.0, 1.0), 255};
  };
  EXPECT_TRUE(matches(drawn({2000, 1}, {box({0, 0, 2000, 1}, stepped)}), bands, 1));
}

TEST(Sprites, UntransformedGiveTheirBytes) {
  for (const PixelSize size : {PixelSize{7, 5}, {2047, 3}, {200, 200}, {9001, 1}}) {
    const draw::Source source = source_of(picture_of(size, noise));
    EXPECT_TRUE(matches(drawn(size, {sprite(source, Rect::of({}, size.vec()))}, red), noise, 0)) << size.width;
    const Affine mirror{{-1, 0}, {0, 1}, {1.0 * size.width, 0}};
    const auto mirrored = [&](int x, int y) { return noise(size.width - 1 - x, y); };
    EXPECT_TRUE(matches(drawn(size, {sprite(source, Rect::of({}, size.vec()), mirror)}), mirrored, 0)) << size.width;
  }
}

TEST(Sprites, TileByCentresUnlessTurned) {
  const draw::Source source = source_of(picture_of({4, 4}, [](int, int) { return white(0.4); }));
  const auto row = [](int x, int) { return white(x >= 1 && x < 9 ? 0.4 : 0); };
  EXPECT_TRUE(matches(drawn({10, 1}, {sprite(source, {0.6, 0, 4.5, 1}), sprite(source, {4.5, 0, 8.7, 1})}), row, 0));
  const Affine transform = turned(25, {16, 16});
  const auto soft = [&](int x, int y) { return white(0.4 * share_inside({{-9, -9, 9, 9}}, transform, x, y)); };
  draw::Item item = sprite(source, {-9, -9, 9, 9}, transform);
  EXPECT_TRUE(matches(drawn({32, 32}, {item}), soft, 7));
  std::get<draw::Sprite>(item.what).slice = {{0.25, 0.25, 0.75, 0.75}, {-5, -6, 4, 3}};
  EXPECT_TRUE(matches(drawn({32, 32}, {item}), soft, 7));
}

TEST(Sprites, ReduceWithoutAliasingOrBleeding) {
  const auto sheet = [](int x, int y) { return x < 5 || x >= 605 ? Levels{255, 0, 0, 255} : grey((x + y) % 2 * 255); };
  draw::Source source{picture_of({610, 600}, sheet), {5, 0, 600, 600}};
  const auto even = [](int, int) { return grey(127.5); };
  EXPECT_TRUE(matches(drawn({20, 20}, {sprite(source, {0, 0, 20, 20})}), even, 2));
  EXPECT_TRUE(matches(drawn({600, 9}, {sprite(source, {0, 0, 600, 9.3})}), even, 4));
  EXPECT_TRUE(matches(drawn({20, 20}, {sprite(source, {-21, -21, 21, 21}, turned(33, {10, 10}))}), even, 2));
  EXPECT_TRUE(matches(drawn({20, 20}, {quad(source, {20.3, 47.7})}), even, 2));
  source.uv = {Affine::scaling({3.3, 700})};
  EXPECT_TRUE(matches(drawn({50, 50}, {sprite(source, {0, 0, 50, 50})}), even, 2));
}

TEST(Sprites, WrapInsideTheirRegion) {
  const auto levels = [](int x, int) { return grey(std::array{255, 0, 40, 80, 200, 255}[x]); };
  const Picture picture = picture_of({6, 1}, levels);
  // Moved by a texel and a half, the last two pixels lie over the seam and beyond it.
  for (const auto& [wrap, seam, beyond] : {std::tuple{Wrap::repeat, grey(100), grey(20)},
                                           {Wrap::mirror, grey(200), grey(140)},
                                           {Wrap::clamp, grey(200), grey(200)},
                                           {Wrap::transparent, {100, 100, 100, 127.5}, white(0)}}) {
    const double tiles = wrap == Wrap::repeat ? 1e9 : 0;
    const draw::Source source{picture, {1, 0, 4, 1}, {}, draw::UvMap{Affine::translation({tiles + 0.375, 0}), wrap}};
    const std::array row{grey(60), grey(140), seam, beyond};
    EXPECT_TRUE(matches(drawn({4, 1}, {sprite(source, {0, 0, 4, 1})}), [&](int x, int) { return row[x]; }, 1));
  }
}

TEST(Sprites, SlicesKeepTheirMargins) {
  draw::Item item = sprite(source_of(picture_of({3, 3}, noise)), {0, 0, 9, 7});
  std::get<draw::Sprite>(item.what).slice = {{1.0 / 3, 1.0 / 3, 2.0 / 3, 2.0 / 3}, {1, 1, 8, 6}};
  const auto cells = [](int x, int y) { return noise((x + 6) / 7, (y + 4) / 5); };
  EXPECT_TRUE(matches(drawn({9, 7}, {item}), cells, 0));
}

TEST(Meshes, MixCornerColoursAndLeaveNoSeamWhenCut) {
  const Color clear{0, 1, 0, 0};
  const draw::Mesh mesh{
      {{{-32, -1e7}, {}, red}, {{96, -1e7}, {}, clear}, {{-32, 1e7}, {}, red}, {{96, 1e7}, {}, clear}},
      {0, 1, 2, 1, 2, 3}};
  const auto ramp = [](int x, int) { return Levels{255 * (95.5 - x) / 128, 0, 0, 255 * (95.5 - x) / 128}; };
  EXPECT_TRUE(matches(drawn({64, 8}, {{mesh}}), ramp, 1));
}

double factor_value(Factor factor, const Levels& src, const Levels& dst, std::size_t i) {
  const double saturated = i == 3 ? 255 : std::min(src[3], 255 - dst[3]);
  const std::array<double, 11> values{0,      255,          src[i], 255 - src[i], src[3],   255 - src[3],
                                      dst[3], 255 - dst[3], dst[i], 255 - dst[i], saturated};
  return values.at(static_cast<std::size_t>(factor)) / 255;
}

TEST(Blends, ChangeAPixelOnlyAsFarAsItIsCovered) {
  const Levels src{102, 51, 0, 102};
  const Levels dst{30.6, 61.2, 122.4, 153};
  const Color paint{1, 0.5, 0, 0.4};
  const Rect rect{0, 0, 1.25, 1};
  for (const Blend blend : {Blend::normal(),
                            Blend::add(),
                            Blend::screen(),
                            Blend::erase(),
                            Blend::replace(),
                            Blend{Factor::src_alpha, Factor::one_minus_src_alpha},
                            {Factor::zero, Factor::src_color},
                            {Factor::dst_color, Factor::zero},
                            {Factor::one_minus_dst_alpha, Factor::dst_alpha},
                            {Factor::src_alpha_saturate, Factor::one}}) {
    const auto expected = [&](int x, int) {
      Levels result;
      for (std::size_t i = 0; i < result.size(); ++i) {
        const double full =
            src[i] * factor_value(blend.src, src, dst, i) + dst[i] * factor_value(blend.dst, src, dst, i);
        result[i] = std::lerp(dst[i], std::min(full, 255.0), std::array{1.0, 0.25, 0.0}[x]);
      }
      return result;
    };
    draw::Item path = outline({rect});
    path.tint = paint;
    for (const draw::Item& item : {box(rect, paint), path, layer({box(rect, paint)}, {})}) {
      EXPECT_TRUE(matches(drawn({3, 1}, {blended(item, blend)}, {0.2, 0.4, 0.8, 0.6}), expected, 2))
          << static_cast<int>(blend.src) << " " << static_cast<int>(blend.dst) << " on " << item.what.index();
    }
  }
}

TEST(Blends, MultiplyIsCssOverTransparencyToo) {
  const draw::Item half = blended(box({0, 0, 1, 1}, Color{1, 0.5, 0, 0.5}), Blend::multiply());
  // Each channel is s × d + s × (1 − d's alpha) + d × (1 − s's alpha).
  EXPECT_TRUE(matches(drawn({1, 1}, {half, half}), [](int, int) { return Levels{191.25, 79.7, 0, 191.25}; }, 1.5));
  EXPECT_TRUE(matches(
      drawn({1, 1}, {half, half}, Color::white()), [](int, int) { return Levels{255, 143.4, 63.75, 255}; }, 1.5));
}

TEST(Draws, NeighboursMerge) {
  const Picture sheet = picture_of({64, 64}, noise);
  draw::Items sprites;
  draw::Items shapes;
  for (int i = 0; i < 10'000; ++i) {
    const Affine place = turned(i + 0.5, {i % 61 * 1.0, i % 59 * 1.0});
    sprites.push_back(sprite({sheet, {i % 4 * 16, i % 3 * 16, 16, 16}}, {0, 0, 3, 3}, place));
    if (i < 2000) shapes.push_back(i % 2 == 0 ? box({0, 0, 7, 2}, red, place) : outline({{0, 0, 4, 4}, {2, 2}}, place));
  }
  const Counts of_sprites = work_of({64, 64}, sprites);
  const Counts of_shapes = work_of({64, 64}, shapes);
  if (test::chosen_renderer().uses_gl) {
    EXPECT_LE(of_sprites.draw_calls, 5);
    EXPECT_LE(of_shapes.draw_calls, 2);
  }
  const draw::Items one{sprite(source_of(picture_of({200, 200}, noise)), {0, 0, 200, 200})};
  work_of({64, 64}, one);
  const Counts again = work_of({64, 64}, one);
  EXPECT_EQ(again.uploads, 0);
  EXPECT_EQ(again.programs, 0);
}

TEST(Draws, DoNotDependOnEarlierFrames) {
  const auto scene = [](double size) {
    const Affine place = turned(size, {30, 30});
    const draw::Source source = source_of(picture_of({90, 90}, noise));
    return draw::Items{outline({{0, 0, size, 9}, {4, 4}}, place), sprite(source, {0, 0, size, size}, place),
                       layer({sprite(source, {-size, -size, 0, 0}, place)}, {draw::Blur{{3, 1}}}, place)};
  };
  start_renderer();
  const image::Bitmap first = drawn({60, 60}, scene(17));
  start_renderer();
  for (const double size : {40, 9, 19}) drawn({90, 64}, scene(size), red);
  EXPECT_TRUE(matches(drawn({60, 60}, scene(17)), [&](int x, int y) { return at(first, x, y); }, 0));
}

}  // namespace
}  // namespace offstage::render::stage

#include <gtest/gtest.h>

#include <algorithm>

#include "geometry/color.hpp"
#include "geometry/path.hpp"
#include "support/failure.hpp"

namespace offstage {
namespace {

using test::failure_of;
using test::mentions;

testing::AssertionResult is_box(const Rect& found, const Rect& wanted) {
  const double miss = length(found.origin() - wanted.origin()) + length(found.size() - wanted.size());
  if (miss < 1e-6) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("{} {} {} {}", found.left, found.top, found.right, found.bottom);
}

/// Verbs as letters, then points.
std::string spelled(const Path& path) {
  std::string text;
  for (const Path::Verb verb : path.verbs()) text += "MLCZ"[static_cast<int>(verb)];
  for (const Vec2 point : path.points()) text += fmt::format(" {:g},{:g}", point.x, point.y);
  return text;
}

TEST(Affine, AppliesTheRightFactorFirstAndUndoesItself) {
  const Affine transform = Affine::translation({10, 20}) * Affine::rotation(450) * Affine::scaling({2, 4});
  EXPECT_EQ(transform.point({1, 1}), (Vec2{6, 22}));
  EXPECT_EQ(transform.inverse().value().point({6, 22}), (Vec2{1, 1}));
  EXPECT_EQ(transform.bounds({0, 0, 1, 1}), (Rect{6, 20, 10, 22}));
  EXPECT_TRUE(transform.keeps_axes());
  EXPECT_FALSE(Affine::rotation(30).keeps_axes());
  EXPECT_NEAR(direction(30).y, 0.5, 1e-15);
  EXPECT_FALSE(Affine::scaling({1, 0}).inverse());
  EXPECT_FALSE(Affine::translation({NAN, 0}).inverse());
}

TEST(Rect, TouchesWholePixelsAtAnySize) {
  const PixelRect within{0, 0, 10, 10};
  EXPECT_EQ(pixels_touched({1.5, 2, 3.1, 4}, within), (PixelRect{1, 2, 3, 2}));
  EXPECT_EQ(pixels_touched({-1e30, -1e30, 1e30, 1e30}, within), within);
  EXPECT_TRUE(pixels_touched({20, 0, 30, 5}, within).empty());
  EXPECT_TRUE(pixels_touched({0, 0, NAN, 5}, within).empty());
  EXPECT_EQ(hull(Rect{}, {5, 5, 6, 6}), (Rect{5, 5, 6, 6}));
  EXPECT_EQ(hull(Rect{1, 7, 2, 8}, {5, 5, 6, 6}), (Rect{1, 5, 6, 8}));
  EXPECT_EQ(hull(PixelRect{}, {5, 5, 1, 1}), (PixelRect{5, 5, 1, 1}));
  EXPECT_EQ(hull(PixelRect{1, 7, 1, 1}, {5, 5, 1, 1}), (PixelRect{1, 5, 5, 3}));
  EXPECT_EQ(intersection(PixelRect{0, 0, 4, 4}, {3, 2, 5, 5}), (PixelRect{3, 2, 1, 2}));
  EXPECT_EQ(intersection(PixelRect{0, 0, 4, 4}, {4, 2, 5, 5}), PixelRect{});
}

TEST(Color, HasManySpellings) {
  for (const char* text : {"RebeccaPurple", " #639 ", "#639F", "#663399", "#663399ff", "rgb(102,51,153)",
                           "RGBA( 102 , 51 , 153 , 1 )", "rgb(40% 20% 60%)", "rgba(1.02e2 +51 153/100%)"}) {
    EXPECT_EQ(parse_color(text), (Color{0.4, 0.2, 0.6, 1})) << text;
  }
  for (const char* text : {"#f003", "#FF000033", "rgba(255,0,0,.2)", "rgb(255, 0, 0, 20%)", "rgb(255 0 0 / 0.2)"}) {
    EXPECT_EQ(parse_color(text), (Color{1, 0, 0, 0.2})) << text;
  }
  EXPECT_EQ(parse_color("Transparent"), Color{});
  EXPECT_EQ(parse_color("aliceblue"), parse_color("rgb(240,248,255)"));
  EXPECT_EQ(parse_color("yellowgreen"), parse_color("rgb(154,205,50)"));
}

TEST(Color, HslAndOklchGiveTheColoursThatCssNames) {
  const std::vector<std::pair<const char*, const char*>> same{{"hsl(120, 100%, 25.1%)", "green"},
                                                              {"HSL(270deg 50% 40%)", "rebeccapurple"},
                                                              {"hsl(-90 50 40)", "rebeccapurple"},
                                                              {"hsla(0.5turn, 100%, 50%, 0.2)", "#00ffff33"},
                                                              {"hsl(3.14159rad 100% 50% / 20%)", "#00ffff33"},
                                                              {"hsl(500grad 100% 60%)", "#99ff33"},
                                                              {"hsl(none 0% 100%)", "white"},
                                                              {"oklch(62.8% 0.2577 29.23)", "red"},
                                                              {"oklch(0.452 78.3% 264.05deg / 0.2)", "#0000ff33"},
                                                              {"oklch(0.51975, 0.17686, 142.495)", "green"},
                                                              {"oklch(0.59987 0 none)", "gray"},
                                                              {"oklch(1 0 0)", "white"}};
  for (const auto& [text, name] : same) {
    for (const auto channel : {&Color::red, &Color::green, &Color::blue, &Color::alpha})
      EXPECT_NEAR(parse_color(text).*channel, parse_color(name).*channel, 0.5 / 255) << text;
  }
  const Color vivid = parse_color("oklch(70% 0.4 30)");
  EXPECT_EQ(vivid, (Color{1, 0, 0, 1}));
}

TEST(Color, MistakesAreNamed) {
  const auto failure = [](const char* text) { return failure_of([&] { parse_color(text); }); };
  EXPECT_EQ(failure("crimsn"), R"(unknown colour "crimsn"; did you mean "crimson"?)");
  EXPECT_TRUE(mentions(failure("ff8800"), {"#ff8800"}));
  EXPECT_TRUE(mentions(failure("rgb(0,256,0)"), {"green 256", "0 to 255"}));
  EXPECT_TRUE(mentions(failure("rgba(0,0,0,128)"), {"alpha 128", "0 to 1"}));
  EXPECT_TRUE(mentions(failure("rgb(0 0 -1%)"), {"blue -1%", "100%"}));
  EXPECT_TRUE(mentions(failure("hsl(0 101% 0%)"), {"saturation 101%", "100%"}));
  EXPECT_TRUE(mentions(failure("oklch(70 0.1 0)"), {"lightness 70", "0 to 1"}));
  for (const char* text : {"",
                           "#",
                           "#12345",
                           "#ggg",
                           "zzz",
                           "rgb(",
                           "rgb(1,2)",
                           "rgb(1,2,3",
                           "rgb(1,2 3)",
                           "rgb(1 2 3 1)",
                           "rgb(1,2,3,)",
                           "rgb(1,2,3)x",
                           "rgb(nan,0,0)",
                           "rgb(1e999,0,0)",
                           "hsl(0,0,0)",
                           "hsl(10% 0% 0%)",
                           "hsl(1e999 0% 0%)",
                           "hsl(none,0%,0%)",
                           "oklch(1 0)",
                           "lab(0 0 0)"}) {
    EXPECT_TRUE(mentions(failure(text), {"colour", text}));
  }
}

TEST(PathData, FollowsTheGrammar) {
  const auto parsed = [](const char* data) { return spelled(parse_path(data)); };
  EXPECT_EQ(parsed(" \n"), "");
  EXPECT_EQ(parsed("M1 2 3 4m1,1 1 , 1H9V8h-1v-1"), "MLMLLLLL 1,2 3,4 4,5 5,6 9,6 9,8 8,8 8,7");
  EXPECT_EQ(parsed("M.5.5-1-1e1+2.E+1 1e-999"), "MLL 0.5,0.5 -1,-10 20,0");
  EXPECT_EQ(parsed("M9 9M1 1L5 5zl1 0zZ"), "MMLZMLZ 9,9 1,1 5,5 1,1 2,1");
  EXPECT_EQ(parsed("M0 0C1 1 2 1 3 0s2-1 3 0"), "MCC 0,0 1,1 2,1 3,0 4,-1 5,-1 6,0");
  EXPECT_EQ(parsed("M0 0q3 3 6 0t6 0"), "MCC 0,0 2,2 4,2 6,0 8,-2 10,-2 12,0");
  EXPECT_EQ(parsed("M0 0Q3 3 6 0S7 1 8 0T11 0"), "MCCC 0,0 2,2 4,2 6,0 6,0 7,1 8,0 8,0 9,0 11,0");
  EXPECT_EQ(parsed("M0 0A0 5 0 0 0 4 4A5 5 0 1 1 4 4"), "ML 0,0 4,4");
  EXPECT_EQ(parsed("M0 0a5 5 0 016 0"), parsed("M0 0 A-5,5 0 0,1 6,0"));
}

TEST(PathData, ArcsTakeTheWayThatTheirFlagsGive) {
  const auto box = [](const char* data) { return parse_path(data).bounds(); };
  EXPECT_TRUE(is_box(box("M0 0A5 5 0 0 1 6 0"), {0, -1, 6, 0}));
  EXPECT_TRUE(is_box(box("M0 0A5 5 0 0 0 6 0"), {0, 0, 6, 1}));
  EXPECT_TRUE(is_box(box("M0 0A5 5 0 1 1 6 0"), {-2, -9, 8, 0}));
  EXPECT_TRUE(is_box(box("M0 0A5 5 0 1 0 6 0"), {-2, 0, 8, 9}));
  EXPECT_TRUE(is_box(box("M0 0A1 2 0 0 1 6 0"), {0, -6, 6, 0}));
  EXPECT_TRUE(is_box(box("M0 0A4 1 90 0 1 0 8"), {0, 0, 1, 8}));
  EXPECT_TRUE(is_box(box("M0 0A1e12 1e12 0 0 1 6 0"), {0, 0, 6, 0}));
  EXPECT_TRUE(is_box(box("M0 0L3 0zA5 5 0 0 1 6 0"), {0, -1, 6, 0}));
}

TEST(PathData, MistakesGiveTheirCharacter) {
  const auto failure = [](const char* data) { return failure_of([&] { parse_path(data); }); };
  EXPECT_TRUE(mentions(failure(" L1 1"), {"character 2:", "M", "\"L\""}));
  EXPECT_TRUE(mentions(failure("M0 0 X"), {"character 6:", "command", "\"X\""}));
  EXPECT_TRUE(mentions(failure("M0 0L1"), {"character 7:", "number", "the end"}));
  EXPECT_TRUE(mentions(failure("M0,,0"), {"character 4:", "number"}));
  EXPECT_TRUE(mentions(failure("M0 0z 1"), {"character 7:", "command"}));
  EXPECT_TRUE(mentions(failure("M0 −1"), {"character 4:", "\"−\""}));
  EXPECT_TRUE(mentions(failure("M0 0A1 1 0 2 0 1 1"), {"character 12:", "flag"}));
  EXPECT_TRUE(mentions(failure("M0 inf"), {"character 4:", "number"}));
  EXPECT_TRUE(mentions(failure("M0 1e999"), {"character 4:", "1e999", "limit"}));
  EXPECT_TRUE(mentions(failure("M0 0A1e-300 1 0 0 0 9 9"), {"arc", "limit"}));
}

TEST(Path, BoundsFollowTheCurve) {
  EXPECT_TRUE(is_box(parse_path("M0 0Q50 100 100 0M500 500").bounds(), {0, 0, 100, 50}));
  EXPECT_TRUE(is_box(parse_path("M0 0C0 8 4 8 4 0").bounds(Affine::rotation(90)), {-6, 0, 0, 4}));
  EXPECT_TRUE(is_box(Path::of({{-3, -3, 3, 3}, {3, 3}}).bounds(Affine::rotation(40)), {-3, -3, 3, 3}));
  Path twice = parse_path("M0 0L1 1");
  twice.append(twice, Affine::translation({5, 0}));
  EXPECT_EQ(spelled(twice), "MLML 0,0 1,1 5,0 6,1");
}

TEST(Path, RoundShapesStartAsInSvg) {
  EXPECT_EQ(spelled(Path::of({{1, 2, 5, 8}, {}})), "MLLLZ 1,2 5,2 5,8 1,8");
  const Path box = Path::of({{0, 0, 20, 10}, {5, 5}});
  EXPECT_EQ(box.points()[0], (Vec2{5, 0}));
  EXPECT_EQ(box.points()[1], (Vec2{15, 0}));
  const Path ellipse = Path::of({{0, 0, 20, 10}, {10, 5}});
  EXPECT_EQ(ellipse.points()[0], (Vec2{20, 5}));
  EXPECT_GT(ellipse.points()[1].y, 5);
}

TEST(Path, AHugeCircleIsRound) {
  constexpr double radius = 1e9;
  const Path circle = Path::of({{-radius, -radius, radius, radius}, {radius, radius}});
  const auto p = circle.points();
  double worst = 0;
  for (std::size_t i = 0; i + 3 < p.size(); i += 3) {
    const Vec2 at_a_quarter = (p[i] * 27 + p[i + 1] * 27 + p[i + 2] * 9 + p[i + 3]) / 64;
    worst = std::max(worst, std::abs(length(at_a_quarter) - radius));
  }
  EXPECT_GT(p.size(), 12U);
  EXPECT_LT(worst, 0.002);
}

}  // namespace
}  // namespace offstage

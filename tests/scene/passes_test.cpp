#include <algorithm>

#include "scene/sketch.hpp"

namespace offstage::test {
namespace {

using Passes = Sketch;
using Blends = Sketch;
using Backdrops = Sketch;

std::string pass(std::string_view type, std::string_view keys) {
  return fmt::format(R"("passes": [{}], )", node(type, keys));
}

TEST_F(Passes, BlurIsAGaussianInLocalPixels) {
  const std::string square = rect(10, 10, "white", pass("blur", R"("sigma": [1, 2])") + R"("position": [10, 10])");
  const auto expected = [](double scale, double top) {
    return [=](int x, int y) {
      return white(blurred_band(x, 10 * scale, 20 * scale, scale) *
                   blurred_band(y, top * scale, (top + 10) * scale, 2 * scale));
    };
  };
  EXPECT_TRUE(draw(scene_of(32, 32, square), 0, {.scale = 2}).matches(expected(2, 10), 3));
  EXPECT_TRUE(draw(scene_of(32, 32, square, cocos), 0, {.scale = 3}).matches(expected(3, 12), 3));
  EXPECT_TRUE(drawn(64, 64, node("group", parent_of(square, R"("scale": 2)"))).matches(expected(2, 10), 3));
}

TEST_F(Passes, BlurClampsOnASceneAndSpreadsOnANode) {
  const std::string clamped = pass("blur", R"("sigma": 3, "edge": "clamp")");
  EXPECT_EQ(letters(4, 1, rect(2, 1, "red", clamped + R"("position": [1, 0])")), ".RR.");
  EXPECT_EQ(letters(2, 2, "", pass("blur", R"("sigma": 3)") + R"("background": "red")"), "RR RR");
  EXPECT_TRUE(
      drawn(12, 12, "", pass("blur", R"("sigma": 3, "edge": "transparent")") + R"("background": "white")")
          .matches([](int x, int y) { return white(blurred_band(x, 0, 12, 3) * blurred_band(y, 0, 12, 3)); }, 3));
}

TEST_F(Passes, ShadowLiesBehindAndItsOffsetFollowsTheSystem) {
  const std::string hard = rect(2, 2, "red", pass("shadow", R"("offset": [1, 1], "sigma": 0, "color": "blue")"));
  EXPECT_EQ(letters(3, 3, hard), "RR. RRB .BB");
  EXPECT_EQ(letters(3, 3, hard, cocos), ".BB RRB RR.");
  EXPECT_TRUE(drawn(40, 40, rect(10, 10, "red", pass("shadow", "") + R"("position": [15, 15])"))
                  .matches(
                      [](int x, int y) {
                        if (std::min(x, y) >= 15 && std::max(x, y) < 25) return Levels{255, 0, 0, 255};
                        return Levels{0, 0, 0, 127.5 * blurred_band(x, 15, 25, 4) * blurred_band(y, 15, 25, 4)};
                      },
                      3));
}

TEST_F(Passes, ColorFollowsCssAndSvg) {
  const double luma = 0.213 * 200 + 0.715 * 100 + 0.072 * 40;
  for (const auto& [keys, expected] : std::initializer_list<std::pair<std::string_view, Levels>>{
           {R"("brightness": 0.5)", {100, 50, 20, 255}},
           {R"("contrast": 2)", {255, 72.5, 0, 255}},
           {R"("saturation": 0)", {luma, luma, luma, 255}},
           {R"("brightness": 0.5, "contrast": 0.5)", {113.75, 88.75, 73.75, 255}},
           {R"("brightness": 2, "contrast": 0.5)", {191.25, 163.75, 103.75, 255}},
           {R"("matrix": [0,0,1,0,0, 0,0,0,0,1, 1,0,0,0,0, 0,0,0,0.5,0])", {20, 127.5, 100, 127.5}}}) {
    EXPECT_TRUE(drawn(1, 1, rect(1, 1, "rgb(200, 100, 40)", pass("color", keys))).has(0, 0, expected)) << keys;
  }
  EXPECT_TRUE(drawn(1, 1, rect(1, 1, "#ffffff80", pass("color", R"("contrast": 0)"))).has(0, 0, {64, 64, 64, 128}));
}

TEST_F(Passes, UvLooksRightwardsAndDownwardsInBothSystems) {
  write_png("nine.png", "RGB CWM YKR");
  write_png("map.png", "R");
  for (const auto& [keys, expected] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {R"("offset": [0, 0.33333333])", "CWM YKR RGB"},
           {R"("offset": [0.33333333, 0], "wrap": "transparent")", "GB. WM. KR."},
           {R"("rotation": 90)", "BMR GWK RCY"},
           {R"("map": "map.png", "amount": 2)", "KRY GBR WMC"},
           // The rows' centres lie at a quarter, three quarters and five quarters of a wave.
           {R"("wave": {"amplitude": 1, "length": 2})", "GBR MCW KRY"},
           {R"("wave": {"amplitude": 1, "length": 2, "axis": "y"})", "CKM YGR RWB"}}) {
    const std::string picture = sprite("nine", pass("uv", keys) + R"("anchor": [0, 0])");
    EXPECT_EQ(letters(3, 3, picture), expected) << keys;
    EXPECT_EQ(letters(3, 3, picture, cocos), expected) << keys;
    EXPECT_EQ(letters(3, 3, sprite("nine"), pass("uv", keys)), expected) << keys;
  }
  const std::string wave = pass("uv", R"("wave": {"amplitude": 1, "length": 2, "speed": 1})");
  EXPECT_EQ(draw(scene_of(4, 1, sprite("row", wave)), 30).letters(), "YRGB");
  const std::string unsized = parent_of(sprite("row", R"("position": [1, 0])"), pass("uv", R"("offset": [0.5, 0])"));
  EXPECT_EQ(letters(6, 1, node("group", unsized)), ".BYRG.");
}

TEST_F(Passes, ComeAfterTheClipAndBeforeTheMaskAndTint) {
  const std::string shadow = pass("shadow", R"("offset": [2, 0], "sigma": 0, "color": "white")");
  const std::string keys = shadow + R"("size": [2, 1], "clip": true, "tint": "cyan", "mask": )" + rect(3, 1, "red");
  EXPECT_EQ(letters(5, 1, node("group", parent_of(rect(5, 1, "yellow"), keys))), "GGC..");
}

TEST_F(Blends, FollowTheirFormulasAndLeaveUncoveredPixels) {
  const Levels source{102, 51, 0, 102};
  const Levels behind{0, 102, 204, 204};
  using Mix = double (*)(double, double);
  for (const auto& [blend, mix] : std::initializer_list<std::pair<std::string_view, Mix>>{
           {R"("normal")", [](double s, double d) { return s + d * 0.6; }},
           {R"("add")", [](double s, double d) { return std::min(s + d, 255.0); }},
           {R"("multiply")", [](double s, double d) { return s * d / 255 + s * 0.2 + d * 0.6; }},
           {R"("screen")", [](double s, double d) { return s + d - s * d / 255; }},
           {R"("erase")", [](double, double d) { return d * 0.6; }},
           {R"({"src": "constant_color", "dst": "one_minus_constant_alpha"})", [](double, double d) { return d; }},
           {R"("replace")", [](double s, double) { return s; }},
           {R"({"src": "dst_alpha", "dst": "src_alpha"})", [](double s, double d) { return s * 0.8 + d * 0.4; }}}) {
    Levels expected{};
    std::ranges::transform(source, behind, expected.begin(), mix);
    const std::string key = fmt::format(R"("blend": {})", blend);
    for (const std::string& text :
         {rect(1, 1, "#ff800066", key), node("group", parent_of(rect(1, 1, "#ff800066"), key))}) {
      const Drawing drawing = drawn(2, 1, text, R"("background": "#0080ffcc")");
      EXPECT_TRUE(drawing.has(0, 0, expected, 1.5)) << text;
      EXPECT_TRUE(drawing.has(1, 0, behind)) << text;
    }
  }
}

TEST_F(Blends, AreNotInheritedAndStopAtAnIsolatedAncestor) {
  const std::string_view blue = R"("background": "blue")";
  EXPECT_EQ(letters(2, 1, rect(2, 1, "red", parent_of(rect(1, 1, "lime"), R"("blend": "add")")), blue), "GM");
  const std::string hole = rect(2, 1, "red") + "," + rect(1, 1, "red", R"("blend": "erase")");
  EXPECT_EQ(letters(2, 1, node("group", parent_of(hole)), blue), ".R");
  EXPECT_EQ(letters(2, 1, node("group", parent_of(hole, R"("isolate": true)")), blue), "BR");
}

TEST_F(Backdrops, ReadBeyondTheBoxAndAreCutToIt) {
  const std::string pane =
      node("group", R"("size": [8, 4], "position": [16, 0], "backdrop": [{"type": "blur", "sigma": 3}])");
  const auto expected = [](int top) {
    return [=](int x, int y) {
      const bool inside = x >= 16 && x < 24 && y >= top && y < top + 4;
      const double level = 255 * (inside ? blurred_band(x, -99, 15, 3) : static_cast<double>(x < 15));
      return Levels{level, level, level, 255};
    };
  };
  const std::string nodes = rect(15, 8, "white") + "," + pane;
  EXPECT_TRUE(drawn(32, 8, nodes, R"("background": "black")").matches(expected(0), 3));
  EXPECT_TRUE(drawn(32, 8, nodes, R"("background": "black", "coordinates": "cocos")").matches(expected(4), 3));
}

TEST_F(Backdrops, KeepToTheCornersAndTheIsolatedAncestor) {
  const std::string darken = R"("backdrop": [{"type": "color", "brightness": 0}], )";
  const Drawing round = drawn(20, 20, rect(20, 20, "transparent", darken + R"("radius": 9)"), R"("background": "red")");
  EXPECT_TRUE(round.has(0, 0, {255, 0, 0, 255}));
  EXPECT_TRUE(round.has(10, 1, {0, 0, 0, 255}));
  const std::string inner = rect(1, 1, "lime") + "," + rect(2, 1, "transparent", darken);
  EXPECT_EQ(letters(2, 1, node("group", parent_of(inner, R"("isolate": true)")), R"("background": "red")"), "KR");
}

}  // namespace
}  // namespace offstage::test

#include "scene/sketch.hpp"

namespace offstage::test {
namespace {

/// What a corner of radius 1 takes from a box.
constexpr double corner_area = 1 - std::numbers::pi / 4;

class Corners : public Sketch {
 protected:
  Corners() { write_png("white.png", "WW WW"); }

  /// Whether the quarters of a picture of 40 x 40, clockwise from the top-left, lack what these radii take.
  static testing::AssertionResult has_radii(const Drawing& drawing, const std::array<double, 4>& radii) {
    std::array<double, 4> lacking{};
    for (int y = 0; y < 40; ++y) {
      for (int x = 0; x < 40; ++x) lacking.at(y < 20 ? x / 20 : 3 - x / 20) += 1 - drawing.at(x, y)[0] / 255;
    }
    for (std::size_t i = 0; i < 4; ++i) {
      if (std::abs(lacking[i] - corner_area * radii[i] * radii[i]) > 1)
        return testing::AssertionFailure()
               << "corner " << i << " has the radius " << std::sqrt(lacking[i] / corner_area);
    }
    return testing::AssertionSuccess();
  }
};

TEST_F(Corners, LieAsOnScreenWhateverShowsThem) {
  const std::string box = R"("size": [40, 40], "anchor": [0, 0], "radius": [20, 0, "25%", 15], )";
  const std::vector<std::string> nodes{
      node("rect", box + R"("fill": "white")"),
      node("rect", box + R"("fill": "transparent", "clip": true, )" + parent_of(rect(50, 50, "white"))),
      rect(40, 40, "black") + ',' +
          node(
              "rect",
              box +
                  R"("fill": "transparent", "backdrop": [{"type": "color", "matrix": [0,0,0,0,1, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,1,0]}])"),
      sprite("white", box),
      sprite("white", box + R"("flip": [true, false])"),
      sprite("white", box + R"("flip": [false, true], "fit": "cover")"),
      sprite("white", box + R"("flip": [true, true], "fit": "contain")")};
  for (const std::string_view coordinates : {std::string_view(), cocos}) {
    for (const std::string& each : nodes)
      EXPECT_TRUE(has_radii(drawn(40, 40, each, coordinates), {20, 0, 10, 15})) << each << coordinates;
  }
}

TEST_F(Corners, AStrokeFollowsThem) {
  const std::string box =
      R"("size": [40, 40], "position": [4, 4], "anchor": [0, 0], "radius": [20, 0, 0, 0], "stroke": {"color": "red", "width": 2}, )";
  for (const std::string_view coordinates : {std::string_view(), cocos}) {
    const Drawing outline = drawn(48, 48, node("rect", box), coordinates);
    EXPECT_NEAR(outline.area(), 2 * (120 + 10 * std::numbers::pi), 1);
    EXPECT_TRUE(outline.has(4, 4, {}));
    EXPECT_TRUE(outline.has(4, 43, {255, 0, 0, 255}));
    EXPECT_TRUE(drawn(48, 48, sprite("white", box + R"("flip": [true, false])"), coordinates)
                    .matches(drawn(48, 48, node("rect", box + R"("fill": "white")"), coordinates), 2));
  }
}

TEST_F(Corners, ShrinkTogetherWhenTheyDoNotFit) {
  EXPECT_TRUE(has_radii(drawn(40, 40, rect(40, 40, "white", R"("radius": [80, 80, 40, 0])")), {20, 20, 10, 0}));
  EXPECT_NEAR(drawn(60, 30, rect(60, 30, "white", R"("radius": [100, 0, 0, 0])")).area(), 1800 - corner_area * 900,
              1.5);
  EXPECT_NEAR(drawn(60, 30, rect(60, 30, "white", R"("radius": "40%")")).area(), 1800 - corner_area * 4 * 144, 1.5);
}

TEST_F(Corners, AreAnimatedTogetherOrAlone) {
  const auto half_way = [&](std::string_view radius) {
    return draw(scene_of(40, 40, rect(40, 40, "white", fmt::format(R"("radius": {})", radius))), 30);
  };
  const auto keys = [](std::string_view from, std::string_view to) {
    return fmt::format(R"({{"keys": [{{"time": 0, "value": {}}}, {{"time": 1, "value": {}}}]}})", from, to);
  };
  EXPECT_TRUE(has_radii(half_way(keys("4", R"("50%")")), {12, 12, 12, 12}));
  EXPECT_TRUE(has_radii(half_way(keys("[0, 20, 0, 8]", R"(["50%", 10, 0, 8])")), {10, 15, 0, 8}));
  EXPECT_TRUE(has_radii(half_way("[0, 0, " + keys("0", "30") + ", 0]"), {0, 0, 15, 0}));
}

TEST_F(Corners, MistakesAreNamed) {
  EXPECT_TRUE(mentions(failure(scene_of(4, 4, rect(4, 4, "red", R"("radius": [1, 2])"))), {"radius", "top_left"}));
  EXPECT_TRUE(mentions(failure(scene_of(4, 4, rect(4, 4, "red", R"("radius": [1, 2, "-5%", 0])"))),
                       {"radius/2", "at least 0"}));
}

class Strokes : public Sketch {
 protected:
  static std::string stroked(std::string_view data, std::string_view keys) {
    return node("path", fmt::format(R"("d": "{}", "stroke": {{"color": "red", {}}})", data, keys));
  }
  std::string line(std::string_view keys) const { return letters(10, 1, stroked("M0 .5 H10", keys)); }
};

TEST_F(Strokes, DashesSlideEitherWay) {
  EXPECT_EQ(line(R"("dash": [3, 2], "dash_offset": 1)"), "RR..RRR..R");
  EXPECT_EQ(line(R"("dash": [3, 2], "dash_offset": -1)"), ".RRR..RRR.");
  EXPECT_EQ(line(R"("dash": [3, 2], "dash_offset": 5003)"), "..RRR..RRR");
  EXPECT_EQ(line(R"("dash": [3], "dash_offset": 4)"), "..RRR...RR");
  EXPECT_EQ(line(R"("dash": [1, 2, 3], "dash_offset": 6)"), ".RR...R..R");
}

TEST_F(Strokes, ATrimKeepsAShareOfAllTheContours) {
  EXPECT_EQ(line(R"("trim": [0.2, 0.7])"), "..RRRRR...");
  EXPECT_EQ(line(R"("trim": [0.2, 0.7], "dash": [3, 2])"), "..R..RR...");
  EXPECT_EQ(line(R"("trim": [0.5, 0.5], "cap": "round")"), "..........");
  EXPECT_EQ(letters(6, 2, stroked("M0 .5 H6 M0 1.5 H4", R"("trim": [0.4, 0.9])")), "....RR RRR...");
  const std::string growing =
      stroked("M0 .5 H10", R"("trim": [0, {"keys": [{"time": 0, "value": 0}, {"time": 1, "value": 1}]}])");
  EXPECT_EQ(draw(scene_of(10, 1, growing), 18).letters(), "RRR.......");
}

TEST_F(Strokes, ACircleIsTrimmedClockwiseFromItsRight) {
  const Drawing arc =
      drawn(40, 40,
            node("circle",
                 R"("position": [20, 20], "radius": 15, "stroke": {"color": "red", "width": 4, "trim": [0, 0.25]})"));
  EXPECT_NEAR(arc.area(), 4 * 15 * std::numbers::pi / 2, 0.5);
  EXPECT_TRUE(arc.has(30, 30, {255, 0, 0, 255}));
}

TEST_F(Strokes, AMitreOverItsLimitIsBevelled) {
  // A right angle's mitre is √2 widths long, and the bevel cuts off half of a square of half the width.
  const auto area = [&](double limit) {
    return drawn(30, 30, stroked("M0 10 H20 V30", fmt::format(R"("width": 8, "miter_limit": {})", limit))).area();
  };
  EXPECT_NEAR(area(1.42), 320, 0.1);
  EXPECT_NEAR(area(1.41), 312, 0.1);
  // This one is 10 widths long, and so reaches far outside the path's bounds.
  const std::string spike = R"("width": 8, "miter_limit": 11)";
  const std::string flattened = node("group", parent_of(stroked("M0 8 L20 10 L0 12", spike), R"("isolate": true)"));
  EXPECT_TRUE(drawn(64, 20, flattened).has(46, 10, {255, 0, 0, 255}));
}

TEST_F(Strokes, ASpritesGoesRoundWhatItShows) {
  EXPECT_EQ(
      letters(
          10, 6,
          sprite("row",
                 R"("position": [1, 0], "size": [8, 6], "fit": "contain", "stroke": {"color": "white", "width": 2})")),
      ".......... WWWWWWWWWW WWWWWWWWWW WWWWWWWWWW WWWWWWWWWW ..........");
}

TEST_F(Strokes, MistakesAreNamed) {
  const auto refusal = [&](std::string_view keys) { return failure(scene_of(4, 4, stroked("M0 0 H4", keys))); };
  EXPECT_TRUE(mentions(refusal(R"("trim": [0.7, 0.2])"), {"trim", "0.7 comes after 0.2"}));
  EXPECT_TRUE(mentions(refusal(R"("trim": [0, 50])"), {"trim/1", "at most 1"}));
  EXPECT_TRUE(mentions(refusal(R"("miter_limit": 0.5)"), {"miter_limit", "at least 1"}));
  EXPECT_EQ(load(scene_of(4, 4, stroked("M0 0 H4", R"("dash_offset": 2)"))).warnings.size(), 1);
}

}  // namespace
}  // namespace offstage::test

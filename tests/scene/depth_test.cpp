#include <algorithm>

#include "scene/sketch.hpp"

// The passes that suggest depth: shadows that spread or lie inside, and perspective.
namespace offstage::test {
namespace {

class Shadows : public Sketch {
 protected:
  static std::string shadow(std::string_view keys, double sigma = 0) {
    return fmt::format(R"("passes": [{{"type": "shadow", "color": "blue", "sigma": {}, {}}}])", sigma, keys);
  }
};

TEST_F(Shadows, ABoxSpreadsWithSquareCornersAndShrinks) {
  EXPECT_EQ(letters(6, 5, rect(2, 1, "red", R"("position": [2, 2], )" + shadow(R"("spread": 2)"))),
            "BBBBBB BBBBBB BBRRBB BBBBBB BBBBBB");
  EXPECT_EQ(letters(8, 4, rect(4, 4, "red", shadow(R"("spread": -1, "offset": [4, 0])"))),
            "RRRR.... RRRR.BB. RRRR.BB. RRRR....");
}

TEST_F(Shadows, ACircleSpreadsIntoACircle) {
  for (const double spread : {-5.0, 0.5, 2.5, 6.0, 9.0, 10.0, 13.0, 20.0}) {
    // The content lies outside the picture, which shows only its shadow.
    const std::string keys = shadow(fmt::format(R"("spread": {}, "offset": [70, 0])", spread));
    const Drawing disc =
        drawn(80, 80, node("circle", R"("position": [-30, 40], "radius": 16, "fill": "red", )" + keys));
    // Each 24th of the turn has the area of a sector of the wider circle.
    std::array<double, 24> sectors{};
    constexpr int parts = 4;
    for (int y = 0; y < 80 * parts; ++y) {
      for (int x = 0; x < 80 * parts; ++x) {
        const Vec2 point = Vec2{x + 0.5, y + 0.5} / parts - Vec2{40, 40};
        const double turns = std::atan2(point.y, point.x) / (2 * std::numbers::pi) + 1.01;
        sectors.at(static_cast<std::size_t>(turns * 24) % 24) +=
            disc.at(x / parts, y / parts)[3] / 255 / (parts * parts);
      }
    }
    for (const double area : sectors) ASSERT_NEAR(std::sqrt(24 * area / std::numbers::pi), 16 + spread, 0.5) << spread;
  }
}

TEST_F(Shadows, SpreadComesBeforeTheBlurAndScalesWithTheNode) {
  const std::string box = rect(4, 4, "blue", R"("position": [26, 26], "scale": 2, )" + shadow(R"("spread": 4)", 1.5));
  EXPECT_TRUE(drawn(60, 60, box)
                  .matches(
                      [](int x, int y) {
                        const bool on_box = std::max(std::abs(x - 29.5), std::abs(y - 29.5)) < 4;
                        const double level =
                            on_box ? 255 : 255 * blurred_band(x, 18, 42, 3) * blurred_band(y, 18, 42, 3);
                        return Levels{0, 0, level, level};
                      },
                      3));
}

TEST_F(Shadows, AnInnerOneStaysOnItsOwner) {
  const std::string inner = R"("position": [1, 0], )" + shadow(R"("inner": true, "offset": [1, 1])");
  EXPECT_EQ(letters(5, 3, rect(3, 3, "red", inner)), ".BBB. .BRR. .BRR.");
  EXPECT_EQ(letters(5, 3, rect(3, 3, "red", inner), cocos), ".BRR. .BRR. .BBB.");
  EXPECT_EQ(letters(5, 3, rect(5, 3, "red", shadow(R"("inner": true, "spread": 1)"))), "BBBBB BRRRB BBBBB");
  EXPECT_EQ(letters(5, 1, rect(5, 1, "red", shadow(R"("inner": true, "spread": -1, "offset": [3, 0])"))), "BBRRR");
  EXPECT_EQ(letters(3, 1, rect(2, 1, "red", shadow(R"("inner": true, "offset": [500, 0])"))), "BB.");
}

TEST_F(Shadows, AnInnerOneIsTheBlurOfAllThatIsOutside) {
  EXPECT_TRUE(drawn(40, 30, rect(40, 30, "red", shadow(R"("inner": true, "spread": 2, "offset": [3, 0])", 3)))
                  .matches(
                      [](int x, int y) {
                        const double lit = blurred_band(x, 5, 41, 3) * blurred_band(y, 2, 28, 3);
                        return Levels{255 * lit, 0, 255 * (1 - lit), 255};
                      },
                      3));
}

using Perspective = Sketch;

/// Where CSS shows a point that is given from the centre, with y down.
Vec2 projected(Vec2 point, double degrees_x, double degrees_y, double distance) {
  const double about_x = degrees_x * std::numbers::pi / 180;
  const double about_y = degrees_y * std::numbers::pi / 180;
  const double turned_z = -point.x * std::sin(about_y);
  const double z = point.y * std::sin(about_x) + turned_z * std::cos(about_x);
  return Vec2{point.x * std::cos(about_y), point.y * std::cos(about_x) - turned_z * std::sin(about_x)} *
         (distance / (distance - z));
}

TEST_F(Perspective, PutsEachQuarterWhereCssDoes) {
  constexpr std::array<Vec2, 4> corners{{{-30, -20}, {30, -20}, {30, 20}, {-30, 20}}};
  constexpr std::array<Levels, 4> colours{{{255, 0, 0, 255}, {0, 255, 0, 255}, {255, 255, 0, 255}, {0, 0, 255, 255}}};
  for (const Vec2 turn : {Vec2{50, 0}, Vec2{0, -55}, Vec2{30, 40}, Vec2{-20, 150}}) {
    const std::string card = sprite("four", fmt::format(R"("size": [60, 40], "position": [50, 50], "anchor": [0.5, 0.5],
        "passes": [{{"type": "perspective", "rotate_x": {}, "rotate_y": {}, "distance": 120}}])",
                                                        turn.x, turn.y));
    const auto shown = [&](Vec2 point) { return projected(point, turn.x, turn.y, 120) + Vec2{50, 50}; };
    for (const std::string_view coordinates : {std::string_view(), cocos}) {
      const Drawing drawing = drawn(100, 100, card, coordinates);
      double area = 0;
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec2 corner = shown(corners[i]);
        const Vec2 next = shown(corners[(i + 1) % 4]);
        area += (corner.x * next.y - corner.y * next.x) / 2;
        const Vec2 inside = shown(corners[i] * 0.7);
        EXPECT_TRUE(drawing.has(static_cast<int>(inside.x), static_cast<int>(inside.y), colours[i]))
            << card << coordinates;
      }
      EXPECT_NEAR(drawing.area(), std::abs(area), 4) << card << coordinates;
    }
  }
}

TEST_F(Perspective, ShowsNothingEdgeOnAndAMirrorFromBehind) {
  const auto turned = [&](double degrees) {
    return letters(4, 1,
                   sprite("row", fmt::format(R"("passes": [{{"type": "perspective", "rotate_y": {}}}])", degrees)));
  };
  EXPECT_EQ(turned(90), "....");
  EXPECT_EQ(turned(180), "YBGR");
}

}  // namespace
}  // namespace offstage::test

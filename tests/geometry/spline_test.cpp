#include "geometry/spline.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "geometry/ribbon.hpp"

namespace offstage {
namespace {

const std::vector<Vec2> square{{0, 0}, {100, 0}, {100, 100}, {0, 100}};

TEST(Spline, MatchesPointsWorkedByHand) {
  const auto miss = [](double tension, bool closed, double along, Vec2 wanted) {
    return length(spline_point(square, tension, closed, along) - wanted);
  };
  EXPECT_LT(miss(0, false, 1.25, {109.375, 20.3125}), 1e-9);
  EXPECT_LT(miss(0.5, false, 1.25, {104.6875, 17.96875}), 1e-9);
  EXPECT_LT(miss(1, false, 1.25, {100, 15.625}), 1e-9);
  // The middle of a span is (9 (b + c) - (a + d)) / 16, and an open end is its own neighbour.
  EXPECT_LT(miss(0, false, 0.5, {50, -6.25}), 1e-9);
  EXPECT_LT(miss(0, true, 0.5, {50, -12.5}), 1e-9);
  EXPECT_LT(miss(0, true, 3.5, {-12.5, 50}), 1e-9);
  EXPECT_EQ(miss(0, false, -1, square[0]) + miss(0, false, 7, square[3]) + miss(0, true, 4, square[0]), 0);
  EXPECT_EQ(spline_point(std::span(square).subspan(2, 1), 0, true, 0.5), square[2]);
  EXPECT_NEAR(spline_path(square, 0, true).bounds().width(), 125, 1e-9);
}

/// Of a path of straight, closed contours.
int winding(const Path& path, Vec2 point) {
  int sum = 0;
  Vec2 start;
  Vec2 from;
  auto next = path.points().begin();
  for (const Path::Verb verb : path.verbs()) {
    const Vec2 to = verb == Path::Verb::close ? start : *next++;
    if (verb == Path::Verb::move) {
      start = to;
    } else if ((from.y <= point.y) != (to.y <= point.y) && (cross(to - from, point - from) > 0) == (to.y > from.y)) {
      sum += to.y > from.y ? 1 : -1;
    }
    from = to;
  }
  return sum;
}

TEST(Ribbon, AClosedOneCoversWhatLiesWithinHalfItsWidthOfTheCurve) {
  const std::vector<std::vector<Vec2>> shapes{square,
                                              {{0, 0}, {100, 100}, {100, 0}, {0, 100}},  // It crosses itself.
                                              {{0, 50}, {100, 50}},                      // Out and back: two cusps.
                                              {{0, 0}, {90, 40}, {0, 6}, {8, 90}}};      // Hairpins.
  for (const std::vector<Vec2>& points : shapes) {
    for (const double tension : {0.0, 1.0}) {
      const Path outline = ribbon_outline(ribbon_ribs(points, std::vector(points.size(), 30.0), tension, true));
      std::vector<Vec2> curve;
      for (std::size_t i = 0; i < points.size() * 80; ++i) {
        curve.push_back(spline_point(points, tension, true, static_cast<double>(i) / 80));
      }
      for (int i = 0; i < 32 * 32; ++i) {
        const std::div_t cell = std::div(i, 32);
        const Vec2 probe{cell.rem * 4.7 - 22.9, cell.quot * 4.7 - 23.1};
        double distance = HUGE_VAL;
        for (const Vec2 point : curve) distance = std::min(distance, length(point - probe));
        if (std::abs(distance - 15) < 0.2) continue;
        ASSERT_EQ(winding(outline, probe) != 0, distance < 15) << points[1].y << ' ' << tension << ' ' << i;
      }
    }
  }
}

TEST(Ribbon, WidthsTaperEvenlyAndNeverOvershoot) {
  const std::vector<Vec2> line{{0, 0}, {10, 0}, {20, 0}, {30, 0}};
  for (const Rib& rib : ribbon_ribs(line, std::vector{0.0, 2.0, 4.0, 6.0}, 0, false)) {
    EXPECT_NEAR(rib.arm.y, rib.centre.x / 10, 1e-9);
  }
  const std::vector<Rib> ribs = ribbon_ribs(line, std::vector{0.0, 0.0, 40.0, 39.0}, 0, false);
  EXPECT_GT(ribs.size(), 10U);
  for (const Rib& rib : ribs) EXPECT_TRUE(rib.arm.y >= 0 && rib.arm.y <= (rib.along <= 1 ? 0 : 20 + 1e-9));
}

TEST(Ribbon, RepeatedPointsAddNothing) {
  const std::vector<Vec2> points{{0, 0}, {0, 0}, {20, 0}, {20, 0}, {50, 0}, {50, 0}};
  const Rect bounds = ribbon_outline(ribbon_ribs(points, std::vector(6, 8.0), 0, false)).bounds();
  EXPECT_LT(length(bounds.origin() - Vec2{0, -4}) + length(bounds.size() - Vec2{50, 8}), 1e-9);
  EXPECT_TRUE(ribbon_ribs(std::span(points).first(2), std::vector(2, 8.0), 0, true).empty());
}

}  // namespace
}  // namespace offstage

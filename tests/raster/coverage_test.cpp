#include <gtest/gtest.h>

#include <fmt/format.h>
#include <algorithm>
#include <numbers>
#include <numeric>
#include <random>

#include "base/bytes.hpp"
#include "support/failure.hpp"
#include "support/mask.hpp"

namespace offstage::raster {
namespace {

using std::numbers::pi;
using test::failure_of;
using test::mentions;
using Style = std::variant<FillRule, Pen>;

constexpr int side = 64;
constexpr PixelRect whole{0, 0, side, side};

struct Mask {
  Bytes bytes;

  Mask(const Path& path, const Style& style, const Affine& transform = {})
      : bytes(test::mask_of(path, style, transform, whole)) {}
  Mask(const char* data, const Style& style, const Affine& transform = {}) : Mask(parse_path(data), style, transform) {}

  int at(int x, int y) const { return bytes[y * side + x]; }
  double area() const { return std::accumulate(bytes.begin(), bytes.end(), 0.0) / 255; }

  /// How many pixels disagree with `depth`, the distance inside the true shape, where that leaves no doubt.
  template <class Depth>
  int errors_against(const Depth& depth) const {
    int errors = 0;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        const double inside = depth(Vec2{x + 0.5, y + 0.5});
        if ((inside > 0.8 && at(x, y) < 250) || (inside < -0.8 && at(x, y) > 5)) ++errors;
      }
    }
    return errors;
  }
};

Path circle(Vec2 center, double radius) {
  return Path::of({Rect::of(center, {}).grown({radius, radius}), Vec2{radius, radius}});
}

TEST(Fill, CoversTheShapesArea) {
  EXPECT_NEAR(Mask(circle({32, 32}, 30), FillRule::nonzero).area(), pi * 900, 3);
  EXPECT_NEAR(Mask("M2 60Q32 -40 62 60", FillRule::nonzero).area(), 60 * 50 * 2.0 / 3, 3);
  EXPECT_EQ(Mask("M0 0h40v40h-40z M10 10h20v20h-20z", FillRule::nonzero).area(), 1600);
  EXPECT_EQ(Mask("M0 0h40v40h-40z M10 10h20v20h-20z", FillRule::evenodd).area(), 1200);
  EXPECT_NEAR(Mask("M1.25 1.5h9v9h-9z", FillRule::nonzero).at(1, 1), 255 * 0.75 * 0.5, 1);
}

/// The share of each pixel of row `y` that a polygon covers, from where many level lines cross it.
std::vector<double> sampled_row(const std::vector<Vec2>& corners, FillRule rule, int y) {
  constexpr int lines = 256;
  std::vector<double> shares(side);
  for (int line = 0; line < lines; ++line) {
    const double level = y + (line + 0.5) / lines;
    std::vector<std::pair<double, int>> crossings;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec2 a = corners[i];
      const Vec2 b = corners[(i + 1) % corners.size()];
      if ((a.y < level) == (b.y < level)) continue;
      crossings.emplace_back(a.x + (b.x - a.x) * (level - a.y) / (b.y - a.y), a.y < b.y ? 1 : -1);
    }
    std::ranges::sort(crossings);
    int winding = 0;
    for (std::size_t i = 0; i + 1 < crossings.size(); ++i) {
      winding += crossings[i].second;
      if (rule == FillRule::evenodd ? winding % 2 == 0 : winding == 0) continue;
      for (int x = std::max(0, static_cast<int>(crossings[i].first)); x < side && x < crossings[i + 1].first; ++x) {
        const double inside = std::min(crossings[i + 1].first, x + 1.0) - std::max(crossings[i].first, x + 0.0);
        shares[x] += inside / lines;
      }
    }
  }
  return shares;
}

/// Signed areas add up, so a pixel of a simple contour is exact unless edges overlap or cross in it.
int edges_near(const std::vector<Vec2>& corners, Vec2 pixel_centre) {
  int edges = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec2 from = corners[i];
    const Vec2 along = corners[(i + 1) % corners.size()] - from;
    const double share = std::clamp(dot(pixel_centre - from, along) / std::max(dot(along, along), 1e-9), 0.0, 1.0);
    if (length(from + along * share - pixel_centre) < 0.71) ++edges;
  }
  return edges;
}

TEST(Fill, GivesEachPixelItsAreaButWhereEdgesMeet) {
  std::mt19937 random(3);
  int untangled = 0;
  for (int trial = 0; trial < 24; ++trial) {
    const FillRule rule = trial % 2 == 0 ? FillRule::nonzero : FillRule::evenodd;
    // On a coarse grid, edges are often level, upright or on top of each other.
    const unsigned steps = trial % 3 == 0 ? 7 : 7919;
    const auto coordinate = [&] { return static_cast<double>(random() % steps) * 87.5 / steps - 10; };
    std::vector<Vec2> corners(3 + trial);
    std::string data = "M";
    for (Vec2& corner : corners) {
      corner = {coordinate(), coordinate()};
      data += std::to_string(corner.x) + " " + std::to_string(corner.y) + " ";
    }
    const Mask mask(data.c_str(), rule);
    const bool is_simple = !Outliner().edges(parse_path(data), rule, {}, whole).may_tangle();
    untangled += is_simple ? 0 : 1;
    double worst = 0;
    for (int y = 0; y < side; ++y) {
      const std::vector<double> shares = sampled_row(corners, rule, y);
      for (int x = 0; x < side; ++x) {
        if (is_simple && corners.size() > 3 && edges_near(corners, {x + 0.5, y + 0.5}) > 1) continue;
        worst = std::max(worst, std::abs(mask.at(x, y) - 255 * shares[x]));
      }
    }
    EXPECT_LE(worst, is_simple ? 1.5 : 10) << data;
  }
  EXPECT_GT(untangled, 8);
}

TEST(Fill, RoundShapesNeedNoUntangling) {
  for (const Path& path : {circle({30.3, 31.7}, 20.1), Path::of({{3.3, 4.1, 60.2, 50.9}, Vec2{7.7, 7.7}})})
    EXPECT_FALSE(Outliner().edges(path, Pen{2}, {}, whole).may_tangle());
}

TEST(Fill, EdgesThatLieOnEachOtherLeaveNoTrace) {
  const Bytes square = Mask("M4.5 4.5h24v24h-24z", FillRule::nonzero).bytes;
  EXPECT_EQ(Mask("M4.5 4.5l24 24h-24z M4.5 4.5l24 24v-24z", FillRule::nonzero).bytes, square);
  EXPECT_EQ(Mask("M4.5 4.5h24v24h-24z M4.5 4.5h24v24h-24z", FillRule::nonzero).bytes, square);
  EXPECT_EQ(Mask("M4.5 4.5h24v24h-24z M4.5 4.5h24v24h-24z", FillRule::evenodd).area(), 0);
  const Mask cells("M4 4h10v10h-10z M14 4h10v10h-10z", Pen{1});
  EXPECT_EQ(cells.at(14, 9), cells.at(4, 9));
}

TEST(Fill, GivesTheSameBytesInAnyBandsAndWithAnyInstructions) {
  const std::string contour = "M3 3C2900 -40 -900 90 2100 70L9 61.3C700 20 30 -9 1500 33Z";
  const PixelRect area{10, 2, 2077, 66};
  const std::array styles{Style{FillRule::nonzero}, Style{FillRule::evenodd}, Style{Pen{3}}};
  for (std::size_t i = 0; i < 2 * styles.size(); ++i) {
    const Path path = parse_path(i < styles.size() ? contour : contour + "M3 3L2100 70L9 61.3Z");
    const Style& style = styles.at(i % styles.size());
    const Bytes expected = test::mask_of(path, style, {}, area, area.height);
    EXPECT_GT(std::accumulate(expected.begin(), expected.end(), 0), 255 * 1000);
    for (const auto& [band, simd] : {std::pair(1, Simd::baseline), {7, Simd::ssse3}, {32, Simd::avx2}}) {
      EXPECT_EQ(test::mask_of(path, style, {}, area, band, std::min(simd, best_simd())), expected) << band;
    }
  }
}

TEST(Stroke, CapsAndJoinsAddTheirAreas) {
  const auto area = [](const char* data, LineCap cap, LineJoin join = LineJoin::miter) {
    return Mask(data, Pen{10, cap, join}).area();
  };
  EXPECT_NEAR(area("M10 10l30 40", LineCap::butt), 500, 1);
  EXPECT_NEAR(area("M10 10l30 40", LineCap::square), 600, 1);
  EXPECT_NEAR(area("M10 10l30 40", LineCap::round), 500 + 25 * pi, 1);
  for (const char* square : {"M10 10h40v40h-40z", "M10 10v40h40v-40L10 10z"}) {
    EXPECT_EQ(area(square, LineCap::round, LineJoin::miter), 1600);
    EXPECT_NEAR(area(square, LineCap::butt, LineJoin::bevel), 1550, 1);
    EXPECT_NEAR(area(square, LineCap::butt, LineJoin::round), 1500 + 25 * pi, 1);
  }
  EXPECT_EQ(area("M10 10h40h-20", LineCap::butt), 400);
  EXPECT_NEAR(area("M10 10h40h-20", LineCap::butt, LineJoin::round), 400 + 12.5 * pi,
              4);  // Its edges lie on each other.
  EXPECT_NEAR(area("M10 10z", LineCap::round), 25 * pi, 1);
  EXPECT_EQ(area("M10 10l0 0", LineCap::square), 100);
  EXPECT_EQ(area("M10 10z", LineCap::butt) + area("M10 10", LineCap::round), 0);
}

TEST(Stroke, OfManyShortLinesIsNoHeavier) {
  std::string data = "M";
  for (int i = 0; i <= 400; ++i)
    data += fmt::format("{} {} ", 32 + 20 * std::cos(pi * i / 400), 32 + 20 * std::sin(pi * i / 400));
  EXPECT_NEAR(Mask(data.c_str(), Pen{1, LineCap::butt, LineJoin::round}).area(), 20 * pi, 0.5);
}

TEST(Stroke, AMiterPastItsLimitIsABevel) {
  // Half-angles whose sines are 0.287 and 0.196, on each side of a quarter.
  EXPECT_EQ(Mask("M0 23L30 32L0 41", Pen{10}).at(38, 32), 255);
  EXPECT_EQ(Mask("M0 26L30 32L0 38", Pen{10}).at(32, 32), 0);
}

TEST(Stroke, FollowsCurvesAndTheTransform) {
  EXPECT_NEAR(Mask(circle({32, 32}, 20), Pen{8}).area(), 2 * pi * 20 * 8, 2);
  EXPECT_NEAR(Mask(circle({32, 32}, 3), Pen{40}).area(), pi * 23 * 23, 3);
  EXPECT_NEAR(Mask(circle({-16, 32}, 10), Pen{4}, Affine::scaling({-2, 1})).area(), 2 * pi * 10 * 4 * 2, 2);
  const Mask arch("M12 40a20 20 0 0 1 40 0", Pen{20});
  EXPECT_EQ(*std::max_element(arch.bytes.begin() + 40 * side, arch.bytes.end()), 0);
  EXPECT_NEAR(arch.area(), pi * 20 * 20, 2);
}

TEST(Stroke, ARoundPenCoversAllWithinItsRadius) {
  std::mt19937 random(1);
  const auto any_point = [&] { return Vec2{random() % 12 * 8.0 - 12, random() % 12 * 8.0 - 12}; };
  for (int round = 0; round < 24; ++round) {
    std::array p{any_point(), any_point(), any_point(), any_point()};
    if (round == 0) p = {Vec2{10, 50}, {50, 10}, {10, 10}, {50, 50}};  // A cusp.
    if (round == 1) p = {Vec2{20, 30}, {80, 30}, {-20, 30}, {40, 30}};
    if (round == 2) p[3] = p[1] = p[0];
    Path path;
    path.move_to(p[0]);
    path.cubic_to(p[1], p[2], p[3]);
    std::vector<Vec2> samples;
    for (int i = 0; i <= 100; ++i) {
      const double t = i / 100.0;
      const double s = 1 - t;
      samples.push_back(p[0] * (s * s * s) + p[1] * (3 * s * s * t) + p[2] * (3 * s * t * t) + p[3] * (t * t * t));
    }
    const Pen pen{12.0 + round, LineCap::round, LineJoin::round};
    const auto depth = [&](Vec2 at) {
      double nearest = 1e9;
      for (const Vec2& q : samples)
        nearest = std::min(nearest, (q.x - at.x) * (q.x - at.x) + (q.y - at.y) * (q.y - at.y));
      return pen.width / 2 - std::sqrt(nearest);
    };
    EXPECT_EQ(Mask(path, pen).errors_against(depth), 0) << round;
  }
}

TEST(Dash, FollowsThePattern) {
  const auto row = [](std::vector<double> dash, LineCap cap = LineCap::butt) {
    const Mask mask("M2 1h7h7", Pen{.width = 2, .cap = cap, .dash = std::move(dash)});
    std::string text;
    for (int x = 0; x < 18; ++x) text += mask.at(x, 0) == 255 ? '#' : '.';
    return text;
  };
  EXPECT_EQ(row({3, 1}), "..###.###.###.##..");
  EXPECT_EQ(row({1, 2, 3}), "..#..###.##...#...");
  EXPECT_EQ(row({0, 4}, LineCap::square), ".##..##..##..##...");
  EXPECT_EQ(row({0, 0}), "..##############..");
  EXPECT_EQ(row({99, 1}), "..##############..");
  EXPECT_NEAR(Mask(circle({32, 32}, 20), Pen{.width = 8, .dash = {3 * pi, pi}}).area(), 2 * pi * 20 * 8 * 0.75, 2);
  // The last dash of a closed contour runs on round the first corner.
  EXPECT_EQ(Mask("M10 10h40v40h-40z", Pen{.width = 4, .dash = {20, 10}}).at(8, 8), 255);
  EXPECT_EQ(Mask("M10 10h40v40h-40z", Pen{.width = 4, .dash = {30, 10}}).at(8, 8), 0);
}

TEST(Dash, KeepsItsPlaceAfterALongWayOutOfView) {
  // Half of this circle, exactly 10,000 periods, comes before its leftmost point.
  constexpr double radius = 200'000 / pi;
  const Mask mask(circle({32 + radius, 32}, radius), Pen{.width = 4, .dash = {10, 10}});
  for (int y = 0; y < side; ++y) EXPECT_NEAR(mask.at(32, y), (71 - y) % 20 < 10 ? 255 : 0, 8) << y;
}

TEST(Cover, IsRightAtAnyMagnification) {
  for (const double scale : {1e3, 1e7, 1e9}) {
    const Vec2 outwards = direction(37);
    // The point of a circle of this radius that lies towards `outwards` lands in the middle of the mask.
    const auto onto = [&](double radius) {
      return Affine::translation(Vec2{32, 32} - outwards * (radius * scale)) * Affine::scaling({scale, scale});
    };
    const auto within = [&](double radius) {
      return [=](Vec2 at) { return radius * scale - length(at - onto(radius).origin); };
    };
    const Path unit = circle({}, 1);
    EXPECT_EQ(Mask(unit, FillRule::nonzero, onto(0)).area(), side * side);
    EXPECT_EQ(Mask(unit, Pen{0.5}, onto(0)).area(), 0);
    EXPECT_EQ(Mask(unit, Pen{0.5}, onto(1)).area(), side * side);
    EXPECT_EQ(Mask("M0 0z", Pen{2, LineCap::round}, onto(1)).errors_against(within(1)), 0) << scale;
    if (scale > 1e7) continue;  // Beyond this, cubics are not round enough.
    EXPECT_EQ(Mask(unit, FillRule::evenodd, onto(1)).errors_against(within(1)), 0) << scale;
    EXPECT_EQ(Mask(unit, Pen{0.5}, onto(1.25)).errors_against(within(1.25)), 0) << scale;
    EXPECT_NEAR(Mask(unit, Pen{4 / scale}, onto(1)).area(), 4 * side / outwards.x, 2) << scale;
  }
  EXPECT_NEAR(Mask("M-1e12 -1e12L1e12 1e12H-1e12", FillRule::nonzero).area(), side * side / 2.0, 3);
  EXPECT_EQ(Mask("M-1e12 10H1e12", Pen{2}).area(), 2 * side);
  EXPECT_EQ(Mask("M0 0h1e12v1e12H0", FillRule::nonzero, Affine::scaling({1e12, 1e12})).area(), side * side);
}

TEST(Cover, CoversNothingOrRefuses) {
  EXPECT_EQ(Mask("M0 9h9v9z", Pen{4}, Affine::scaling({1, 0})).area(), 0);
  EXPECT_EQ(Mask("M0 9h9v9z", Pen{0}).area(), 0);
  EXPECT_EQ(Mask("", FillRule::nonzero).area(), 0);
  EXPECT_TRUE(mentions(failure_of([] { Mask("M0 0H4e6", Pen{.dash = {1}}); }), {"2000000 dashes", "limit"}));
  EXPECT_TRUE(mentions(failure_of([] { Mask("M0 0H9", Pen{.dash = {2, -1}}); }), {"dash", "-1"}));
  EXPECT_TRUE(mentions(failure_of([] { Mask("M0 0H9", Pen{}, Affine::scaling({1e200, 1e200})); }), {"limit"}));
  const Pen beads{.width = 20, .cap = LineCap::round, .dash = {1e-4}};
  EXPECT_TRUE(mentions(failure_of([&] { Mask("M0 9H64", beads); }), {"points", "limit"}));
}

TEST(Bounds, HoldAllThatIsCovered) {
  const Path path = parse_path("M-8 -3L2 0L-8 3Q-2 9 4 8");
  const Affine transform = Affine::translation({32, 32}) * Affine::rotation(30) * Affine::scaling({1.5, 1});
  for (const Style& style : {Style{FillRule::nonzero}, Style{Pen{6}}, Style{Pen{6, LineCap::square, LineJoin::bevel}},
                             Style{Pen{6, LineCap::round, LineJoin::round}}}) {
    const PixelRect box = pixels_touched(bounds(path, style, transform), whole);
    const Bytes part = test::mask_of(path, style, transform, box);
    EXPECT_NEAR(std::accumulate(part.begin(), part.end(), 0.0) / 255, Mask(path, style, transform).area(), 0.01);
  }
  EXPECT_EQ(bounds(parse_path("M0 0H9"), Pen{2, LineCap::round, LineJoin::round}, {}), (Rect{-1, -1, 10, 1}));
}

}  // namespace
}  // namespace offstage::raster

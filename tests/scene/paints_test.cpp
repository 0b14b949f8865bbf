#include <algorithm>

#include "scene/sketch.hpp"

namespace offstage::test {
namespace {

Levels grey(double share) {
  const double level = 255 * std::clamp(share, 0.0, 1.0);
  return {level, level, level, 255};
}

double fraction(double value) { return value - std::floor(value); }
double there_and_back(double value) { return 1 - std::abs(2 * fraction(value / 2) - 1); }

/// Turns clockwise from up, of a pixel's centre about a point.
double turns_about(Vec2 centre, int x, int y) {
  return std::atan2(x + 0.5 - centre.x, centre.y - y - 0.5) / (2 * std::numbers::pi);
}

class Gradients : public Sketch {
 protected:
  static std::string fill(std::string_view keys, std::string_view stops = R"([0, "black"], [1, "white"])") {
    return fmt::format(R"("fill": {{"stops": [{}], {}}})", stops, keys);
  }
  static std::string filled(std::string_view paint) {
    return node("rect", fmt::format(R"("size": [40, 24], {})", paint));
  }
  Drawing ramp(std::string_view keys, std::string_view more = "") const {
    return drawn(40, 24, filled(fill(keys)), more);
  }
  std::string refusal(std::string_view paint) const { return failure(scene_of(4, 4, filled(paint))); }
};

TEST_F(Gradients, AnAngleRunsFromCornerToCornerAsOnScreen) {
  for (const double degrees : {0, 30, 90, 135, 200, -70}) {
    const Vec2 along{std::sin(degrees * std::numbers::pi / 180), -std::cos(degrees * std::numbers::pi / 180)};
    const double span = std::abs(40 * along.x) + std::abs(24 * along.y);
    for (const std::string_view coordinates : {std::string_view(), cocos}) {
      EXPECT_TRUE(
          ramp(fmt::format(R"("type": "linear", "angle": {})", degrees), coordinates).matches([&](int x, int y) {
            return grey(0.5 + ((x - 19.5) * along.x + (y - 11.5) * along.y) / span);
          }))
          << degrees << coordinates;
    }
  }
}

TEST_F(Gradients, SharesAreOfTheNodesOwnBoxWhereverThatStarts) {
  const auto path = [&](std::string_view keys) {
    return drawn(40, 4, node("path", R"("d": "M-30 0 H10 V4 H-30 Z", "position": [30, 0], )" + fill(keys)));
  };
  EXPECT_TRUE(path(R"("type": "linear", "from": ["0%", 0], "to": ["100%", 0])").matches([](int x, int) {
    return grey((x + 0.5) / 40);
  }));
  EXPECT_TRUE(path(R"("type": "linear", "from": ["25%", 0], "to": [0, 0])").matches([](int x, int) {
    return grey((x - 9.5) / 20);
  }));
  EXPECT_TRUE(ramp(R"("type": "radial", "center": ["25%", "50%"], "radius": "50%")").matches([](int x, int y) {
    return grey(std::hypot(x - 9.5, y - 11.5) / 12);
  }));
}

TEST_F(Gradients, APointMovesFromAShareToPixels) {
  const std::string from =
      R"({"keys": [{"time": 0, "value": ["0%", 0]}, {"time": 1, "value": [0, 0], "ease": "linear"}]})";
  const std::string path = node("path", R"("d": "M-30 0 H10 V4 H-30 Z", "position": [30, 0], )" +
                                            fill(R"("type": "linear", "to": [10, 0], "from": )" + from));
  EXPECT_TRUE(draw(scene_of(40, 4, path), 30).matches([](int x, int) { return grey((x - 14.5) / 25); }));
}

TEST_F(Gradients, SpreadOnBothSides) {
  const std::string line = R"("type": "linear", "from": [15, 0], "to": [25, 0], "spread": )";
  EXPECT_TRUE(ramp(line + R"("repeat")").matches([](int x, int) { return grey(fraction((x - 14.5) / 10)); }));
  EXPECT_TRUE(ramp(line + R"("mirror")").matches([](int x, int) { return grey(there_and_back((x - 14.5) / 10)); }));
  EXPECT_TRUE(ramp(R"("type": "radial", "radius": 6, "spread": "mirror")").matches([](int x, int y) {
    return grey(there_and_back(std::hypot(x - 19.5, y - 11.5) / 6));
  }));
}

TEST_F(Gradients, AConicOneRunsClockwiseOnScreen) {
  for (const std::string_view coordinates : {std::string_view(), cocos}) {
    EXPECT_TRUE(ramp(R"("type": "conic", "angle": 90, "center": [10, "50%"])", coordinates).matches([](int x, int y) {
      return grey(fraction(turns_about({10, 12}, x, y) - 0.25));
    })) << coordinates;
  }
}

TEST_F(Gradients, AConicOneRepeatsItsStops) {
  const auto wheel = [&](std::string_view spread) {
    return drawn(
        40, 24,
        filled(fill(fmt::format(R"("type": "conic", "spread": "{}")", spread), R"([0.1, "black"], [0.4, "white"])")));
  };
  const auto place = [](int x, int y) { return (fraction(turns_about({20, 12}, x, y)) - 0.1) / 0.3; };
  EXPECT_TRUE(wheel("clamp").matches([&](int x, int y) { return grey(place(x, y)); }));
  EXPECT_TRUE(wheel("repeat").matches([&](int x, int y) { return grey(fraction(place(x, y))); }));
  EXPECT_TRUE(wheel("mirror").matches([&](int x, int y) { return grey(there_and_back(place(x, y))); }));
}

TEST_F(Gradients, MistakesAreNamed) {
  EXPECT_TRUE(
      mentions(refusal(fill(R"("type": "linear", "from": [0, 0])")), {R"(needs "from" and "to", or an "angle")"}));
  EXPECT_TRUE(mentions(refusal(fill(R"("type": "linear", "angle": 0, "to": [1, 1])")), {"not both"}));
  EXPECT_TRUE(mentions(refusal(fill(R"("type": "linear", "from": ["50%", 0], "to": ["50%", 0])")), {"same point"}));
  EXPECT_EQ(refusal(fill(R"("type": "linear", "from": ["0%", 0], "to": [0, 0])")), "no error");
  EXPECT_TRUE(mentions(refusal(fill(R"("type": "conic", "center": ["left", 0])")), {"share", "left"}));
  EXPECT_TRUE(mentions(refusal(fill(R"("type": "conic", "spread": "repeat")", R"([0, "red"], [1e-9, "blue"])")),
                       {"scene.json", "conic", "limit"}));
}

using Rgb = std::array<double, 3>;
using Mixer = std::function<Rgb(const Rgb& behind, const Rgb& front)>;

// The formulas of W3C's Compositing and Blending.

Mixer by_channel(double (*mix)(double behind, double front)) {
  return [mix](const Rgb& b, const Rgb& f) { return Rgb{mix(b[0], f[0]), mix(b[1], f[1]), mix(b[2], f[2])}; };
}

double hard_light(double b, double f) { return f <= 0.5 ? 2 * b * f : 1 - 2 * (1 - b) * (1 - f); }

double soft_light(double b, double f) {
  const double lifted = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : std::sqrt(b);
  return f <= 0.5 ? b - (1 - 2 * f) * b * (1 - b) : b + (2 * f - 1) * (lifted - b);
}

double color_dodge(double b, double f) { return b == 0 ? 0 : std::min(1.0, b / (1 - f)); }
double color_burn(double b, double f) { return b == 1 ? 1 : 1 - std::min(1.0, (1 - b) / f); }
double luminosity(const Rgb& c) { return 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2]; }
double saturation(const Rgb& c) { return std::ranges::max(c) - std::ranges::min(c); }

Rgb with_luminosity(Rgb c, double wanted) {
  const double shift = wanted - luminosity(c);
  for (double& each : c) each += shift;
  const auto [low, high] = std::ranges::minmax(c);
  for (double& each : c) {
    if (low < -1e-9) each = wanted + (each - wanted) * wanted / (wanted - low);
    if (high > 1 + 1e-9) each = wanted + (each - wanted) * (1 - wanted) / (high - wanted);
  }
  return c;
}

Rgb with_saturation(Rgb c, double wanted) {
  const auto [low, high] = std::ranges::minmax(c);
  for (double& each : c) each = high > low ? (each - low) * wanted / (high - low) : 0;
  return c;
}

std::vector<std::pair<std::string_view, Mixer>> css_modes() {
  using C = const Rgb&;
  return {{"overlay", by_channel([](double b, double f) { return hard_light(f, b); })},
          {"darken", by_channel([](double b, double f) { return std::min(b, f); })},
          {"lighten", by_channel([](double b, double f) { return std::max(b, f); })},
          {"color_dodge", by_channel(color_dodge)},
          {"color_burn", by_channel(color_burn)},
          {"hard_light", by_channel(hard_light)},
          {"soft_light", by_channel(soft_light)},
          {"difference", by_channel([](double b, double f) { return std::abs(b - f); })},
          {"exclusion", by_channel([](double b, double f) { return b + f - 2 * b * f; })},
          {"hue", [](C b, C f) { return with_luminosity(with_saturation(f, saturation(b)), luminosity(b)); }},
          {"saturation", [](C b, C f) { return with_luminosity(with_saturation(b, saturation(f)), luminosity(b)); }},
          {"color", [](C b, C f) { return with_luminosity(f, luminosity(b)); }},
          {"luminosity", [](C b, C f) { return with_luminosity(b, luminosity(f)); }}};
}

using Blends = Sketch;

TEST_F(Blends, FollowCssForEveryPairOfColoursAndAlphas) {
  // Premultiplied, each of these is a whole number of levels.
  constexpr std::array<Color, 10> colours{{{0.8, 0.4, 0.2, 1},
                                           {0.2, 0.6, 1, 1},
                                           {0, 0, 0, 1},
                                           {1, 1, 1, 1},
                                           {0.4, 0.4, 0.4, 1},
                                           {0, 1, 0, 1},
                                           {1, 1 / 3.0, 0, 0.6},
                                           {0.25, 0.5, 0.75, 0.8},
                                           {1, 1, 1, 0.2},
                                           {}}};
  for (const auto& [name, mixer] : css_modes()) {
    std::string columns;
    std::string rows;
    for (std::size_t i = 0; i < colours.size(); ++i) {
      const auto [red, green, blue, alpha] = colours[i];
      const std::string fill = fmt::format(R"("fill": [{}, {}, {}, {}])", red, green, blue, alpha);
      columns += node("rect", fmt::format(R"("size": [1, 10], "position": [{}, 0], {})", i, fill)) + ',';
      rows +=
          node("rect", fmt::format(R"("size": [10, 1], "position": [0, {}], "blend": "{}", {})", i, name, fill)) + ',';
    }
    const auto expected = [&, &mix = mixer](int x, int y) {
      const Rgb behind{colours[x].red, colours[x].green, colours[x].blue};
      const Rgb front{colours[y].red, colours[y].green, colours[y].blue};
      const double under = colours[x].alpha;
      const double over = colours[y].alpha;
      Levels levels{0, 0, 0, 255 * (under + over - under * over)};
      for (std::size_t i = 0; i < 3; ++i)
        levels[i] = 255 * (over * (1 - under) * front[i] + under * (1 - over) * behind[i] +
                           under * over * mix(behind, front)[i]);
      return levels;
    };
    EXPECT_TRUE(drawn(10, 10, columns + rows).matches(expected)) << name;
  }
}

TEST_F(Blends, AGroupMeetsWhatIsBehindOnce) {
  const std::string pair =
      parent_of(rect(2, 1, "red") + ',' + rect(2, 1, "red", R"("position": [1, 0])"), R"("blend": "difference")");
  EXPECT_EQ(letters(4, 1, node("group", pair), R"("background": "white")"), "CCCW");
}

}  // namespace
}  // namespace offstage::test

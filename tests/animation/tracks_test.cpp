#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>

#include "animation/animated.hpp"
#include "animation/easing.hpp"
#include "spec/json.hpp"
#include "support/failure.hpp"

namespace offstage::animation {
namespace {

template <class T>
T parsed(const std::string& json) {
  const spec::Document document = spec::parse_json(as_bytes(json), "a.json");
  spec::Reader reader(document);
  T result{};
  spec::read(reader, document.root, result);
  reader.finish();
  return result;
}

Instant at_second(double seconds) { return Instant{}.at_time(seconds); }
Instant in_frame(int frame) { return Instant{}.at_frame(frame); }

std::vector<std::string> every_easing() {
  std::vector<std::string> all{"[0.25, 0.1, 0.25, 1]", "[0, 2, 1, -1]", "[1, 0, 0, 1]",
                               R"({"in": 2.5})",       R"({"out": 3})", R"({"in_out": 0.5})"};
  for (const std::string_view name : Easing::names()) all.push_back(fmt::format("\"{}\"", name));
  return all;
}

TEST(Easing, GivesTheEnginesValues) {
  const std::array times{0.1, 0.25, 0.5, 0.75, 0.9};
  const std::map<std::string, std::array<double, 5>> table{
      {R"({"in": 2})", {0.01, 0.0625, 0.25, 0.5625, 0.81}},
      {R"({"out": 2})", {0.31623, 0.5, 0.70711, 0.86603, 0.94868}},
      {R"({"in_out": 3})", {0.004, 0.0625, 0.5, 0.9375, 0.996}},
      {R"("sine_in")", {0.01231, 0.07612, 0.29289, 0.61732, 0.84357}},
      {R"("sine_out")", {0.15643, 0.38268, 0.70711, 0.92388, 0.98769}},
      {R"("sine_in_out")", {0.02447, 0.14645, 0.5, 0.85355, 0.97553}},
      {R"("expo_in")", {0.00095, 0.00452, 0.03025, 0.17578, 0.499}},
      {R"("expo_out")", {0.5, 0.82322, 0.96875, 0.99448, 0.99805}},
      {R"("expo_in_out")", {0.00195, 0.01562, 0.5, 0.98438, 0.99805}},
      {R"("elastic_in")", {0.00195, -0.00552, -0.01563, 0.08839, -0.25}},
      {R"("elastic_out")", {1.25, 0.91161, 1.01562, 1.00552, 0.99805}},
      {R"("elastic_in_out")", {-0.00098, -0.00781, 0.5, 1.00781, 1.00098}},
      {R"("bounce_in")", {0.01188, 0.02734, 0.23438, 0.52734, 0.92438}},
      {R"("bounce_out")", {0.07563, 0.47266, 0.76562, 0.97266, 0.98812}},
      {R"("bounce_in_out")", {0.03, 0.11719, 0.5, 0.88281, 0.97}},
      {R"("back_in")", {-0.01431, -0.06414, -0.0877, 0.18259, 0.59117}},
      {R"("back_out")", {0.40883, 0.81741, 1.0877, 1.06414, 1.01431}},
      {R"("back_in_out")", {-0.03752, -0.09968, 0.5, 1.09968, 1.03752}},
      {R"("quad_out")", {0.19, 0.4375, 0.75, 0.9375, 0.99}},
      {R"("cubic_in_out")", {0.004, 0.0625, 0.5, 0.9375, 0.996}},
      {R"("quart_in")", {0.0001, 0.00391, 0.0625, 0.31641, 0.6561}},
      {R"("quint_in")", {0.00001, 0.00098, 0.03125, 0.2373, 0.59049}},
      {R"("circle_out")", {0.43589, 0.66144, 0.86603, 0.96825, 0.99499}},
      {R"("step")", {0, 0, 0, 0, 0}},
      {"[0.33333333, 0, 0.66666667, 1]", {0.028, 0.15625, 0.5, 0.84375, 0.972}}};  // 3t² − 2t³
  for (const auto& [json, expected] : table) {
    for (std::size_t i = 0; i < times.size(); ++i) {
      EXPECT_NEAR(parsed<Easing>(json).at(times[i]), expected[i], 1e-5) << json << " at " << times[i];
    }
  }
  EXPECT_NEAR(parsed<Easing>("[0.25, 0.1, 0.25, 1]").at(0.5), 0.8024, 1e-4);  // CSS's `ease`
}

TEST(Keys, HaveExactEndsAndTheIntegralOfTheirValues) {
  for (const std::string& ease : every_easing()) {
    const auto speed = parsed<Animated<double>>(fmt::format(
        R"({{"keys": [{{"time": 0.2, "value": 0.1}}, {{"time": 0.9, "value": 1.7, "ease": {}}}], "loop": true}})",
        ease));
    EXPECT_EQ(speed.at(at_second(0.2)), 0.1) << ease;
    EXPECT_EQ(parsed<Easing>(ease).at(1), 1) << ease;
    constexpr double step = 1e-4;
    double sum = 0;
    for (int i = 1; i <= 14'000; ++i) {
      sum += speed.at(at_second((i - 0.5) * step)) * step;
      if (i % 1'000 == 0) {
        EXPECT_NEAR(speed.integral(at_second(i * step)), sum, 5e-6) << ease << " at " << i * step;
      }
    }
  }
}

TEST(Keys, EaseShapesTheWayToItsKeyAndBooleansStep) {
  const auto value = parsed<Animated<double>>(
      R"({"keys": [{"time": 0, "value": 0}, {"time": 1, "value": 8, "ease": "quad_in"}, {"time": 2, "value": 0}]})");
  EXPECT_EQ(value.at(at_second(0.5)), 2);
  EXPECT_EQ(value.at(at_second(1.5)), 4);
  const auto shown = parsed<Animated<bool>>(
      R"({"keys": [{"time": 0, "value": false}, {"time": 0.8, "value": true, "ease": "expo_out"}]})");
  EXPECT_FALSE(shown.at(at_second(0.79)));
  EXPECT_TRUE(shown.at(at_second(0.1 + 0.7)));
}

TEST(Random, IsFairToWholeNumbersAndBooleans) {
  const auto die = parsed<Animated<int>>(R"({"random": [1, 6], "every": 1})");
  const auto coin = parsed<Animated<bool>>(R"({"random": [true, false], "every": 1})");
  std::map<int, int> faces;
  int heads = 0;
  for (int frame = 0; frame < 6'000; ++frame) {
    ++faces[die.at(in_frame(frame))];
    heads += coin.at(in_frame(frame)) ? 1 : 0;
  }
  EXPECT_EQ(faces.size(), 6U);
  for (int face = 1; face <= 6; ++face) EXPECT_NEAR(faces[face], 1'000, 120);
  EXPECT_NEAR(heads, 3'000, 160);
}

TEST(Random, DrawsEachComponentAtItsFramesFromTheSeed) {
  const auto point = parsed<Animated<Vec2>>(R"({"random": [[0, 0], [1, 1]], "every": 3})");
  EXPECT_NE(point.at(in_frame(3)).x, point.at(in_frame(3)).y);
  EXPECT_EQ(point.at(in_frame(3)), point.at(in_frame(5)));
  EXPECT_NE(point.at(in_frame(5)), point.at(in_frame(6)));
  EXPECT_NE(point.at({}), point.at({.seed = Seed().with(1)}));
  const auto scale = parsed<Animated<spec::Pair>>(R"({"random": [1, 2]})");
  EXPECT_EQ(scale.at(in_frame(0)).x, scale.at(in_frame(99)).y);
}

TEST(Random, IsIntegratedUpToALimit) {
  const auto speed = parsed<Animated<double>>(R"({"random": [-1, 5], "every": 4})");
  double sum = 0;
  for (int frame = 0; frame < 30; ++frame) {
    EXPECT_NEAR(speed.integral(at_second((frame + 0.5) / 60)), sum + speed.at(in_frame(frame)) / 120, 1e-12);
    sum += speed.at(in_frame(frame)) / 60;
  }
  EXPECT_TRUE(test::mentions(test::failure_of([&] { speed.integral(in_frame(400'000'000)); }), {"100000000", "limit"}));
}

TEST(Tracks, RefuseMistakesByPlace) {
  const auto failure = [](const char* json) { return test::failure_of([&] { parsed<Animated<double>>(json); }); };
  EXPECT_TRUE(test::mentions(failure(R"({"randon": [0, 1]})"), {R"(did you mean "random")"}));
  EXPECT_TRUE(test::mentions(failure(R"({"random": [0, "a"], "every": 0})"), {"/random/1", "/every"}));
  EXPECT_TRUE(test::mentions(failure(R"({"random": [0]})"), {"/random"}));
  EXPECT_TRUE(test::mentions(failure(R"({"keys": [{"time": 0, "value": 0, "ease": "sine_ot"},
      {"time": 1, "value": 0, "ease": [2, 0, 1, 1]}, {"time": 2, "value": 0, "ease": {"in": 1, "out": 0}}]})"),
                             {R"("sine_out")", "/keys/1/ease/0", "exactly one", "/keys/2/ease/out"}));
}

}  // namespace
}  // namespace offstage::animation

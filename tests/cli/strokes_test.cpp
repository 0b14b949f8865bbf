#include <fmt/format.h>
#include <gtest/gtest.h>

#include "support/failure.hpp"
#include "support/program.hpp"

// The spline and brush nodes, through the program.
namespace offstage::test {
namespace {

/// A brush of single pixels at a quarter of full opacity.
std::string brush_with(std::string_view keys) {
  return fmt::format(R"({{"type": "brush", "stamp": {{"type": "rect", "size": [1, 1], "fill": "#ff000040"}}, {}}})",
                     keys);
}

/// For each pixel of a row of 14, how many such stamps lie on it.
std::string stamps_of(std::string_view node, const std::string& frame = "0") {
  const Program program;
  program.write("s.json", fmt::format(R"({{"size": [14, 1], "fps": 10, "nodes": [{}]}})", node));
  EXPECT_EQ(program.run({"render", "s.json", "--frame", frame, "-o", "a.png"}).err, "");
  const image::StraightBitmap picture = program.picture("a.png");
  std::string counts;
  for (const image::Rgba8 pixel : picture.pixels()) {
    counts += ".123456789"[std::lround(std::log(1 - pixel.alpha / 255.0) / std::log(0.75))];
  }
  return counts;
}

TEST(Brush, StampsBySpacingOrBySteps) {
  EXPECT_EQ(stamps_of(brush_with(R"("points": [[0, 0], [4, 0], [4, 0], [12, 0]], "spacing": 3)")), "1..1..1..1..1.");
  EXPECT_EQ(stamps_of(brush_with(R"("points": [[0, 0], [7, 0], [2, 0]], "spacing": 2)")), "1.2.2.2.......");
  EXPECT_EQ(stamps_of(brush_with(R"("points": [[0, 0], [3, 0], [12, 0]], "steps": 3)")), "1111..1..1..1.");
  EXPECT_EQ(stamps_of(brush_with(R"("points": [[5, 0]], "spacing": 3)")), ".....1........");
  // 0.3 / 0.1 is just under 3 in binary.
  EXPECT_EQ(stamps_of(R"({"type": "brush", "points": [[0, 0], [0.3, 0]], "spacing": 0.1, "scale": [10, 1],
                          "stamp": {"type": "rect", "size": [0.1, 1], "fill": "#ff000040"}})"),
            "1111..........");
}

TEST(Brush, FollowsItsTimes) {
  const std::string paused = R"("points": [[0, 0, 0.2], [4, 0, 0.4], [4, 0, 1], [6, 0], [12, 0, 1.8]], "spacing": 1)";
  EXPECT_EQ(stamps_of(brush_with(paused), "1"), "..............");
  EXPECT_EQ(stamps_of(brush_with(paused), "3"), "111...........");
  EXPECT_EQ(stamps_of(brush_with(paused), "9"), "11111.........");
  EXPECT_EQ(stamps_of(brush_with(paused), "13"), "11111111......");
  EXPECT_EQ(stamps_of(brush_with(paused + R"(, "hold": 0.1)"), "13"), ".......1......");
  EXPECT_EQ(stamps_of(brush_with(paused + R"(, "hold": 0.3)"), "20"), "............1.");
  EXPECT_EQ(stamps_of(brush_with(paused + R"(, "hold": 0.3)"), "21"), "..............");
  const std::string moving = R"("spacing": 2, "points":
      [[0, 0], {"keys": [{"time": 0, "value": [0, 0]}, {"time": 1, "value": [10, 0]}]}])";
  EXPECT_EQ(stamps_of(brush_with(moving), "5"), "1.1.1.........");
}

TEST(Spline, ARibbonThatDoublesBackIsPaintedOnce) {
  EXPECT_EQ(stamps_of(R"({"type": "spline", "points": [[1, 0], [30, 0], [5, 1]], "widths": [9, 9, 9],
                          "tension": 1, "fill": "#ff000040"})"),
            ".1111111111111");
}

TEST(Strokes, MistakesAreRefusedByName) {
  const std::string line = R"("points": [[0, 0], [2000, 0]])";
  const std::vector<std::pair<std::string, std::string_view>> cases{
      {brush_with(line), R"(needs "spacing" or "steps")"},
      {brush_with(line + R"(, "spacing": 1, "steps": 1)"), "not both"},
      {brush_with(line + R"(, "spacing": 0)"), "/spacing"},
      {brush_with(line + R"(, "spacing": 0.001)"), "2000001 stamps is over the limit"},
      {R"({"type": "brush", "steps": 999, "stamp": )" + brush_with(line + R"(, "spacing": 1)") + ", " + line + "}",
       "2001000 in all, is over the limit"},
      {brush_with(R"("steps": 1, "points": [[0, 0, 2], [1, 0, 1]])"), "/points/1: the times are out of order"},
      {brush_with(R"("steps": 1, "points": [[0, 0, 2], [1, 0]])"), "/points/1: other points have a time"},
      {brush_with(R"("steps": 1, "points": [[0, 0, 2, 3]])"), "/points/0"},
      {brush_with(line + R"(, "spacing": {"keys": [{"time": 0, "value": 1}, {"time": 1, "value": 0.001}]})"),
       "a brush of 2000001 stamps is over the limit"},
      {R"({"type": "spline", "fill": "red", "widths": [1, 2, 3], )" + line + "}", "expected 2 widths"},
      {R"({"type": "spline", "stroke": {"color": "red"}, "widths": [1, 2], )" + line + "}", R"(not "stroke")"},
      {R"({"type": "spline", "widths": [1, 2], )" + line + "}", R"(needs a "fill")"}};
  const Program program;
  for (const auto& [node, words] : cases) {
    program.write("s.json", fmt::format(R"({{"size": [4, 4], "nodes": [{}]}})", node));
    const Outcome outcome = program.run({"render", "s.json", "--frame", "60", "-o", "a.png"});
    EXPECT_EQ(outcome.status, 2) << node;
    EXPECT_TRUE(mentions(outcome.err, {"s.json", words}));
  }
}

}  // namespace
}  // namespace offstage::test

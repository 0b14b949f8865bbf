#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "support/program.hpp"

namespace offstage::test {
namespace {

class Stats : public testing::Test, public Program {
 protected:
  Stats() {
    write("s.json", R"({"size": [64, 48], "nodes": [
{"type": "rect", "id": "wide", "size": [30, 10], "fill": "red"},
{"type": "group", "children": [{"type": "rect", "position": [0, 20], "size": [5, 4], "fill": "blue"}]},
{"type": "circle", "id": "soft", "radius": 9, "position": [40, 30], "fill": "gold",
 "passes": [{"type": "blur", "sigma": 2}]}]})");
  }
};

TEST_F(Stats, NameEachNodeWithItsPlaceAndPixelsAndChangeNoByte) {
  const Outcome plain = run({"render", "s.json", "--json", "-o", "plain.png"});
  EXPECT_EQ(plain.err, "");
  EXPECT_EQ(json_at(plain.json(), "stats"), "absent");

  const Outcome measured = run({"render", "s.json", "--json", "--stats", "-o", "measured.png"});
  EXPECT_EQ(read("measured.png"), read("plain.png"));
  EXPECT_NE(measured.err.find(R"(300 px  rect "wide"  s.json:2:1 /nodes/0)"), std::string::npos) << measured.err;
  const spec::Value stats = *measured.json().find("stats");
  EXPECT_EQ(json_at(stats, "frames"), "1");
  EXPECT_GE(stats.find("draw_calls")->number(), 2);
  EXPECT_GT(stats.find("peak_bytes")->number(), 1e6);
  EXPECT_EQ(stats.find("stages")->members().size(), 8);
  std::map<std::string, double> pixels;
  for (const spec::Value& node : stats.find("nodes")->items()) {
    pixels[json_at(node, "pointer")] = node.find("pixels")->number();
  }
  EXPECT_EQ(pixels.at(R"("/nodes/1")"), 0);
  EXPECT_EQ(pixels.at(R"("/nodes/1/children/0")"), 20);
  EXPECT_GT(pixels.at(R"("/nodes/2")"), 2 * 18 * 18);
}

TEST_F(Stats, CountTheFramesOfEveryCommandThatDraws) {
  const auto frames = [&](std::vector<std::string> words) {
    words.insert(words.end(), {"s.json", "--frames", "0:3", "--stats", "--json"});
    return json_at(*run(words).json().find("stats"), "frames");
  };
  EXPECT_EQ(frames({"render", "-o", "a.gif"}), "3");
  EXPECT_EQ(frames({"thumbnail", "--size", "16", "-o", "{frame}.png"}), "3");
  EXPECT_EQ(frames({"test", "--update"}), "3");
  EXPECT_EQ(frames({"sheet", "-o", "sheet.png"}), "4");
}

}  // namespace
}  // namespace offstage::test

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "nodes/catalogue.hpp"
#include "scene/load/load.hpp"
#include "scene/template/template.hpp"
#include "spec/json.hpp"
#include "support/failure.hpp"

namespace offstage::scene {
namespace {

/// The first node of a scene with these keys.
Node first_node(const std::string& keys) {
  assets::Library library;
  const std::string json = fmt::format(R"({{"size": [200, 100], {}}})", keys);
  return load({spec::parse_json(as_bytes(json), "a.json"), ".", library}, {nodes::catalogue(), {}}, library)
      .nodes.at(0);
}

Node acting(std::string_view actions, std::string_view node_keys = "", std::string_view scene_keys = "") {
  return first_node(
      fmt::format(R"({} "nodes": [{{{} "type": "group", "actions": [{}]}}])", scene_keys, node_keys, actions));
}

Instant moment(double seconds) { return Instant{}.at_time(seconds); }

testing::AssertionResult is_at(const Node& node, double seconds, Vec2 expected) {
  const Vec2 found = spec::resolve(node.position.at(moment(seconds)), {200, 100});
  if (std::hypot(found.x - expected.x, found.y - expected.y) < 1e-6) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it is at " << found.x << ", " << found.y;
}

TEST(Actions, FollowTheirCurves) {
  const Node mover = acting(R"({"type": "move", "to": ["50%", 0], "duration": 2})", R"("position": [20, "40%"],)");
  EXPECT_TRUE(is_at(mover, -1, {20, 40}));
  EXPECT_TRUE(is_at(mover, 1, {60, 20}));
  EXPECT_TRUE(is_at(mover, 9, {100, 0}));

  const char* jump = R"({"type": "jump", "by": [40, 0], "height": 10, "jumps": 2, "duration": 1})";
  EXPECT_TRUE(is_at(acting(jump), 0.75, {30, -10}));
  EXPECT_TRUE(is_at(acting(jump, "", R"("coordinates": "cocos",)"), 0.125, {5, 7.5}));

  const char* start = R"("position": [8, 0],)";
  const auto bezier = [&](const char* goal) {
    return acting(
        fmt::format(R"({{"type": "bezier", "{}": [80, 0], "controls": [[0, 8], [16, 8]], "duration": 1}})", goal),
        start);
  };
  EXPECT_TRUE(is_at(bezier("to"), 0.5, {17, 6}));
  EXPECT_TRUE(is_at(bezier("by"), 0.5, {24, 6}));

  const auto spline = [&](const char* more) {
    return acting(
        fmt::format(R"({{"type": "spline", "points": [[0, 0], ["50%", 0], [100, 100], [0, 100]], "duration": 3{}}})",
                    more),
        start);
  };
  EXPECT_TRUE(is_at(spline(""), 1.25, {109.375, 20.3125}));
  EXPECT_TRUE(is_at(spline(R"(, "tension": 0.5, "relative": true)"), 1.25, {112.6875, 17.96875}));
}

TEST(Actions, ChangeEachProperty) {
  const Node node = acting(R"({"type": "spawn", "actions": [
      {"type": "rotate", "to": 270, "duration": 2}, {"type": "scale", "by": [3, 2], "duration": 2},
      {"type": "skew", "by": [10, 20], "duration": 2}, {"type": "fade", "by": -1, "duration": 2},
      {"type": "tint", "by": [-1, 0, -0.5], "duration": 2}]}, {"type": "tint", "to": "red"})",
                           R"("scale": 2, "opacity": 0.75,)");
  EXPECT_EQ(node.rotation.at(moment(1)), -45);
  EXPECT_EQ(node.scale.at(moment(1)), (Vec2{4, 3}));
  EXPECT_EQ(node.skew.at(moment(1)), (Vec2{5, 10}));
  EXPECT_EQ(node.opacity.at(moment(1)), 0.25);
  EXPECT_EQ(node.opacity.at(moment(2)), 0);
  EXPECT_EQ(node.tint.at(moment(1)), (Color{0.5, 1, 0.75, 1}));
  EXPECT_EQ(node.tint.at(moment(2)), (Color{1, 0, 0, 1}));
}

TEST(Actions, ShowHideAndBlinkOnTheirFrames) {
  const Node node = acting(R"({"type": "delay", "duration": 0.1}, {"type": "delay", "duration": 0.2}, {"type": "hide"},
      {"type": "delay", "duration": 0.1}, {"type": "show"}, {"type": "blink", "times": 2, "duration": 0.8})");
  std::string seen;
  for (int frame = 0; frame < 14; ++frame) seen += node.visible.at(moment(frame / 10.0)) ? '#' : '.';
  EXPECT_EQ(seen, "###....#...###");
}

TEST(Actions, AnEaseWarpsTheTimeOfParts) {
  const auto corner = [](const char* kind, const char* ease) {
    return acting(fmt::format(R"({{"type": {}, "ease": "{}", "actions": [
        {{"type": "move", "by": [10, 0], "duration": 1}}, {{"type": "move", "by": [0, 10], "duration": 1}}]}})",
                              kind, ease));
  };
  EXPECT_TRUE(is_at(corner(R"("sequence")", "quad_in"), 1, {5, 0}));
  EXPECT_TRUE(is_at(corner(R"("spawn")", "quad_in"), 0.5, {2.5, 2.5}));
  EXPECT_TRUE(is_at(corner(R"("repeat", "times": 4)", "quad_out"), 2, {20, 15}));
  EXPECT_TRUE(is_at(corner(R"("sequence")", "back_in"), 1, {-1.75395, 0}));
  EXPECT_TRUE(is_at(corner(R"("repeat", "times": 2)", "back_out"), 2, {20, 23.5079}));
}

TEST(Actions, RepeatsHaveAClosedForm) {
  const Node nested = acting(R"({"type": "repeat", "times": "forever", "actions": [
      {"type": "repeat", "times": 1000000000, "actions": [{"type": "move", "by": [0.5, 0], "duration": 0.25}]},
      {"type": "move", "by": [0, 1]}]})");
  EXPECT_TRUE(is_at(nested, 1e9 + 0.125, {2e9 + 0.25, 4}));

  const Node wheel = acting(R"({"type": "repeat", "times": "forever", "actions": [
      {"type": "rotate", "to": 120, "duration": 1}, {"type": "rotate", "to": 240, "duration": 1},
      {"type": "rotate", "to": 0, "duration": 1}, {"type": "scale", "by": [2, 0.5]}]})",
                            R"("rotation": 100,)");
  EXPECT_EQ(wheel.rotation.at(moment(0.5)), 110);
  EXPECT_EQ(wheel.rotation.at(moment(30'000.5)), 60);
  EXPECT_EQ(wheel.rotation.at(moment(30'002.5)), 300);
  EXPECT_EQ(wheel.scale.at(moment(9)), (Vec2{8, 0.125}));
  EXPECT_EQ(wheel.scale.at(moment(30'000)), (Vec2{limits::magnitude, 0}));

  const Node hopper = acting(R"({"type": "spawn", "actions": [
      {"type": "repeat", "times": "forever", "actions": [{"type": "move", "by": [1, 0], "duration": 1}]},
      {"type": "sequence", "actions": [{"type": "delay", "duration": 5000.5}, {"type": "move", "to": [0, 7]}]}]})");
  EXPECT_TRUE(is_at(hopper, 10'000, {4999.5, 7}));
}

TEST(Actions, StartFromRandomValuesAndFromWhatAUseGives) {
  const Node node = acting(R"({"type": "rotate", "by": 5, "duration": 1})", R"("rotation": {"random": [10, 90]},)");
  EXPECT_NEAR(node.rotation.at(moment(1)), node.rotation.at({}) + 5, 1e-12);
  EXPECT_NE(node.rotation.at({}), node.rotation.at({.seed = Seed().with(1)}));

  const auto use = [](const char* keys) {
    return first_node(fmt::format(R"("nodes": [{{"type": "use", "def": "d", {}}}], "defs": {{"d":
        {{"type": "group", "position": [1, 1], "actions": [{{"type": "move", "by": [10, 0]}}]}}}})",
                                  keys));
  };
  EXPECT_TRUE(is_at(use(R"("position": [2, 2])"), 0, {12, 2}));
  EXPECT_TRUE(is_at(use(R"("actions": [{"type": "move", "by": [0, 10]}])"), 0, {1, 11}));
}

TEST(Actions, AllMistakesAreToldAtOnce) {
  const std::string message = test::failure_of([] {
    acting(R"({"type": "move", "to": [0, 0], "by": [0, 0]}, {"type": "fade"}, {"type": "rotat"},
        {"type": "repeat", "times": "forever", "actions": [{"type": "hide"}]},
        {"type": "spawn", "duration": 1, "actions": []},
        {"type": "repeat", "times": "forever", "ease": "step", "actions": [{"type": "scale", "by": 2, "duration": 1}]},
        {"type": "show"})",
           R"("position": [{"keys": [{"time": 0, "value": 0}]}, 0], "scale": {"random": [1, 2], "every": 2},)");
  });
  EXPECT_TRUE(test::mentions(
      message, {R"(/actions/0: this move action changes "position", which also has "keys")", "/actions/0/by: a move",
                R"(/actions/1: a fade needs "to" or "by")", R"(did you mean "rotate")", "/actions/3: this repeat",
                "/actions/4/duration", "/actions/5/ease", R"("scale", which also has "every")",
                "/actions/6: this action can never start"}));
}

/// A move or a scale along x, with every repeat round it written out.
struct Step {
  bool moves;
  bool is_relative;
  double amount;
  double begin;
  double end;
  double from = 0;
  double moved = 0;

  double at(double time) const {
    const double relative_goal = moves ? from + amount : from * amount;
    return from + ((is_relative ? relative_goal : amount) - from) * (time - begin) / (end - begin);
  }
};

/// Gives the JSON of a seeded tree of actions that starts at `time`, and moves `time` to its end.
std::string grow_tree(Seed seed, int depth, double& time, std::vector<Step>& steps) {
  const auto pick = [&](std::string_view what, int count) {
    return static_cast<int>(seed.with(what).uniform() * count);
  };
  if (depth == 0 || pick("leaf", 4) == 0) {
    const double duration = 0.2 + seed.with("duration").uniform();
    const double begin = std::exchange(time, time + duration);
    if (pick("delay", 5) == 0) return fmt::format(R"({{"type": "delay", "duration": {}}})", duration);
    const Step& step = steps.emplace_back(pick("moves", 2) == 0, pick("by", 2) == 0, 0.5 + seed.uniform(), begin, time);
    return fmt::format(R"({{"type": "{}", "{}": [{}, 1], "duration": {}}})", step.moves ? "move" : "scale",
                       step.is_relative ? "by" : "to", step.amount, duration);
  }
  const std::string_view kind = std::array{"sequence", "spawn", "repeat"}[static_cast<std::size_t>(pick("kind", 3))];
  const int times = kind == "repeat" ? 2 + pick("times", 3) : 1;
  const double begin = time;
  std::string parts;
  for (int turn = 0; turn < times; ++turn) {
    parts.clear();
    for (const std::string_view part : {"first", "second"}) {
      double own_time = kind == "spawn" ? begin : time;
      parts += grow_tree(seed.with(part), depth - 1, own_time, steps) + ',';
      time = std::max(time, own_time);
    }
  }
  return fmt::format(R"({{"type": "{}", {} "actions": [{}]}})", kind,
                     kind == "repeat" ? fmt::format(R"("times": {},)", times) : "", parts);
}

/// An engine's update: every running action writes in turn, and each reads its start when it is reached.
void play(std::vector<Step>& steps, double time, double& x, double& scale) {
  for (const bool may_start : {false, true}) {
    for (Step& step : steps) {
      if (may_start && step.begin == time) step.from = step.moves ? x : scale;
      if (step.begin >= time || step.end < time) continue;
      const double value = step.at(time);
      if (step.moves) x += (value - step.from) - std::exchange(step.moved, value - step.from);
      if (!step.moves) scale = value;
    }
  }
}

TEST(Actions, AgreeWithPlayingThemStepByStep) {
  for (std::uint64_t tree = 0; tree < 200; ++tree) {
    double end = 0;
    std::vector<Step> steps;
    const std::string json = grow_tree(Seed().with(tree), 4, end, steps);
    const Node node = acting(json, R"("position": [3, 0],)");

    std::set<double> samples;
    for (int i = 0; i < 25; ++i) samples.insert((i + 0.318) * end / 24);
    std::set<double> times = samples;
    for (const Step& step : steps) times.insert({step.begin, step.end});
    double x = 3;
    double scale = 1;
    for (const double time : times) {
      play(steps, time, x, scale);
      if (!samples.contains(time)) continue;
      ASSERT_NEAR(node.position.at(moment(time))[0].pixels, x, 1e-8 * (1 + std::abs(x))) << time << " in " << json;
      ASSERT_NEAR(node.scale.at(moment(time)).x, std::min(scale, limits::magnitude), 1e-8 * scale)
          << time << " in " << json;
    }
  }
}

}  // namespace
}  // namespace offstage::scene

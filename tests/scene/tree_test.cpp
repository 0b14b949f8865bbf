#include "scene/evaluate/inspect.hpp"
#include "scene/sketch.hpp"

namespace offstage::test {
namespace {

using Tree = Sketch;
using Keys = Sketch;
using Mistakes = Sketch;

TEST_F(Tree, TransformsMatchTheEnginesReferenceNumbers) {
  const std::string corners = R"({"type": "group"}, {"type": "group", "position": ["100%", "100%"]})";
  const auto expect = [&](std::string_view skew, std::string_view system, Vec2 first, Vec2 second) {
    const std::string keys = fmt::format(R"("size": [100, 50], "anchor": [0.5, 0.5], "position": [200, 100],
                                            "rotation": 30, "scale": [2, 0.5], "skew": {})",
                                         skew);
    const auto nodes = scene::inspect(load(scene_of(400, 200, node("group", parent_of(corners, keys)), system)), 0, {});
    ASSERT_EQ(nodes.size(), 3U);
    for (const auto& [found, expected] : {std::pair(nodes[1].bounds, first), std::pair(nodes[2].bounds, second)}) {
      EXPECT_NEAR(found.origin().x, expected.x, 1e-3);
      EXPECT_NEAR(found.origin().y, expected.y, 1e-3);
    }
  };
  // Reports count from the top.
  expect("[0, 0]", cocos, {107.147, 200 - 139.175}, {292.853, 200 - 60.825});
  expect("[20, 0]", cocos, {91.387, 200 - 148.274}, {308.613, 200 - 51.726});
  expect("[0, 0]", "", {119.647, 39.175}, {280.353, 160.825});
}

TEST_F(Tree, RotationIsClockwiseOnScreenAndNegativeScaleMirrors) {
  const std::string centred = R"("position": [1, 1], "anchor": [0.5, 0.5], )";
  for (const std::string_view system : {std::string_view(), cocos}) {
    EXPECT_EQ(letters(2, 2, sprite("four", centred + R"("rotation": 90)"), system), "BR YG");
    EXPECT_EQ(letters(2, 2, sprite("four", centred + R"("scale": [-1, 1])"), system), "GR YB");
  }
}

TEST_F(Tree, ChildrenStartAtTheCornerOfTheParentsBox) {
  const std::string parent =
      rect(2, 2, "red", parent_of(rect(1, 1, "blue"), R"("position": [3, 2], "anchor": [1, 1])"));
  EXPECT_EQ(letters(3, 3, parent), ".BR .RR ...");
  EXPECT_EQ(letters(3, 3, parent, cocos), "... .RR .BR");
}

TEST_F(Tree, DrawsByRisingZThenFileOrder) {
  const std::string children = rect(1, 1, "white", R"("z": 1)") + "," + rect(3, 1, "lime") + "," + rect(2, 1, "blue") +
                               "," + rect(5, 1, "cyan", R"("z": -1)") + "," +
                               node("group", parent_of(rect(6, 1, "black"), R"("visible": false)"));
  EXPECT_EQ(letters(6, 1, rect(4, 1, "red", parent_of(children))), "WBGRC.");
}

TEST_F(Tree, OpacityAndTintCascadeOrApplyOnce) {
  const auto pixel = [&](std::string_view keys) {
    return drawn(1, 1, rect(1, 1, "white", parent_of(rect(1, 1, "white"), keys)));
  };
  EXPECT_TRUE(pixel(R"("opacity": 0.5)").has(0, 0, white(0.75)));
  EXPECT_TRUE(pixel(R"("opacity": 0.5, "isolate": true)").has(0, 0, white(0.5)));
  EXPECT_EQ(pixel(R"("tint": "red")").letters(), "R");
  EXPECT_EQ(pixel(R"("tint": "red", "opacity": 0.5, "cascade": false)").letters(), "W");
}

TEST_F(Tree, ClipAndMaskCutTheSubtree) {
  const std::string big = rect(99, 99, "white", R"("position": [-9, -9])");
  const std::string round = rect(20, 20, "transparent", parent_of(big, R"("radius": 10, "clip": true)"));
  EXPECT_NEAR(drawn(32, 32, round).area(), std::numbers::pi * 100, 1.5);
  const std::string masked = node("group", parent_of(big, R"("position": [1, 0], "mask": )" + rect(1, 1, "#00000040")));
  EXPECT_TRUE(drawn(3, 2, masked).matches([](int x, int y) { return white(x == 1 && y == 0 ? 0.25 : 0); }));
  EXPECT_TRUE(drawn(3, 2, masked, cocos).matches([](int x, int y) { return white(x == 1 && y == 1 ? 0.25 : 0); }));
}

TEST_F(Tree, UseReplacesKeysAndPrefixesIds) {
  const scene::Scene scene = load(R"({"size": [6, 1],
    "defs": {"pair": {"type": "rect", "size": [1, 1], "fill": "white", "position": [4, 0], "tint": "red", "children": [
               {"type": "rect", "id": "dot", "size": [1, 1], "fill": "cyan", "position": [1, 0]}]},
             "unused": {"type": "rect", "size": [6, 1], "fill": "blue"}},
    "nodes": [{"type": "use", "def": "pair", "id": "a", "position": [0, 0], "tint": "yellow"},
              {"type": "use", "def": "pair", "id": "b"}]})");
  EXPECT_EQ(draw(scene).letters(), "YG..RK");
  EXPECT_EQ(draw(scene, 0, {.only = {"b/dot"}}).letters(), ".....K");
  std::string ids;
  for (const scene::NodeReport& report : scene::inspect(scene, 0, {})) ids += report.id + " ";
  EXPECT_EQ(ids, "a a/dot b b/dot ");
}

TEST_F(Tree, ViewChoosesSubtreesInTheirPlace) {
  const std::string leaf = rect(1, 1, "blue", R"("id": "leaf", "position": [1, 0])");
  const std::string branch = rect(1, 1, "lime", parent_of(leaf, R"("id": "branch", "position": [1, 0])"));
  const std::string text =
      scene_of(5, 1, rect(1, 1, "red", parent_of(branch, R"("position": [1, 0])")), R"("background": "white")");
  EXPECT_EQ(draw(text).letters(), "WRGBW");
  EXPECT_EQ(draw(text, 0, {.only = {"branch"}}).letters(), "..GB.");
  EXPECT_EQ(draw(text, 0, {.excluded = {"branch"}}).letters(), "WRWWW");
  EXPECT_EQ(draw(text, 0, {.only = {"branch"}, .excluded = {"leaf"}}).letters(), "..G..");
  EXPECT_EQ(draw(text, 0, {.scale = 2, .only = {"leaf"}}).letters(), "......BB.. ......BB..");
  EXPECT_TRUE(mentions(failure(text, {.only = {"brnch"}}), {R"(did you mean "branch"?)"}));
  EXPECT_TRUE(mentions(failure(text, {.scale = 4000}), {"20000", "limit", "16384"}));
}

TEST_F(Keys, MoveEvenlyHoldTheirEndsAndLoop) {
  const auto frames = [&](std::string_view loop) {
    const std::string position = fmt::format(
        R"("position": {{"keys": [{{"time": 0, "value": [0, 0]}}, {{"time": 1.5, "value": ["75%", 0]}}], {}}})", loop);
    const scene::Scene scene = load(scene_of(4, 1, rect(1, 1, "red", position), R"("fps": 2)"));
    return draw(scene, 0).letters() + " " + draw(scene, 2).letters() + " " + draw(scene, 4).letters();
  };
  EXPECT_EQ(frames(""), "R... ..R. ...R");
  EXPECT_EQ(frames(R"("loop": true)"), "R... ..R. .R..");
}

TEST_F(Keys, ReachColoursBooleansAndPasses) {
  const auto keyed = [](std::string_view key, std::string_view from, std::string_view to) {
    return fmt::format(R"("{}": {{"keys": [{{"time": 0, "value": {}}}, {{"time": 1, "value": {}}}]}})", key, from, to);
  };
  const auto at = [&](std::int64_t frame, const std::string& keys) {
    return draw(scene_of(1, 1, rect(1, 1, "white", keys)), frame);
  };
  EXPECT_TRUE(at(15, keyed("opacity", "0", "1")).has(0, 0, white(0.25)));
  EXPECT_TRUE(at(15, keyed("tint", R"("red")", R"("blue")")).has(0, 0, {191.25, 0, 63.75, 255}));
  EXPECT_EQ(at(59, keyed("visible", "true", "false")).letters(), "W");
  EXPECT_EQ(at(60, keyed("visible", "true", "false")).letters(), ".");
  EXPECT_TRUE(
      at(12, R"("passes": [)" + node("color", keyed("brightness", "0", "1")) + "]").has(0, 0, {51, 51, 51, 255}));
  EXPECT_EQ(load(scene_of(1, 1, "")).frame_count(), 1);
  EXPECT_EQ(load(scene_of(1, 1, "", R"("fps": 24, "duration": 0.49)")).frame_count(), 12);
}

TEST_F(Mistakes, AreAllListedWithTheirPlaces) {
  const std::string message = failure(R"({"size": [4, 4], "size": [4, 4], "nodes": [
{"type": "group", "opacty": 1},
{"type": "sprite", "image": "gone.png"}]})");
  EXPECT_TRUE(mentions(message, {R"(scene.json:1:18: /size: the key "size" is repeated)",
                                 R"(scene.json:2:19: /nodes/0/opacty: unknown key; did you mean "opacity"?)",
                                 "scene.json:3:29: /nodes/1/image: gone.png: cannot read"}));
}

TEST_F(Mistakes, InANodeAreNamed) {
  const auto fill = [](std::string_view keys) {
    return node("circle", R"("radius": 1, "fill": )" + node("linear", R"("from": [0, 0], )" + std::string(keys)));
  };
  const auto passed = [](std::string_view type, std::string_view keys) {
    return node("group", R"("passes": [)" + node(type, keys) + "]");
  };
  const std::string three = R"("vertices": [{"position": [0, 0]}, {"position": [1, 0]}, {"position": [0, 1]}], )";
  for (const auto& [text, expected] : std::initializer_list<std::pair<std::string, std::string_view>>{
           {node("cirle", ""), R"(/type: unknown name "cirle"; did you mean "circle"?)"},
           {node("circle", R"("radius": 1)"), R"(needs a "fill" or a "stroke")"},
           {node("ellipse", R"("fill": "red")"), R"("size" is required)"},
           {rect(-1, 1, "red"), "/size/0: must be at least 0, not -1"},
           {rect(1, 1, "red", R"("opacity": 50)"), "/opacity: must be at most 1, not 50"},
           {rect(1, 1, "red", R"("x": 1)"), R"(/x: unknown key; did you mean "position"?)"},
           {rect(1, 1, "red", R"("color": "red")"), R"(/color: unknown key; did you mean "fill"?)"},
           {rect(1, 1, "red", R"("stroke": "red")"), R"(/stroke: expected an object with "color", not "red")"},
           {rect(1, 1, "red", R"("stroke": {"color": "red", "dash": [0, 0]})"), "/stroke/dash: "},
           {rect(1, 1, "red", R"("id": "a")") + "," + rect(1, 1, "red", R"("id": "a")"), "/nodes/1/id: another"},
           {fill(R"("to": [0, 0], "stops": [[0, "red"]])"), "/fill/to: "},
           {fill(R"("to": [1, 0], "stops": [[1, "red"], [0, "red"]])"), "/fill/stops/1: stops are out of order"},
           {node("path", R"("d": "M0 0L1", "fill": "red")"), "/d: in the path data"},
           {node("mesh", three + R"("indices": [0, 1, 3])"), "/indices/2: there is no vertex 3"},
           {node("mesh", three + R"("filter": "nearest")"), "/filter: "},
           {sprite("four", R"("crop": [1, 0, 2, 2])"), "/crop: the crop [1, 0, 2, 2] reaches outside"},
           {sprite("four", R"("slice": [2, 0, 1, 0])"), "/slice: "},
           {passed("blur", R"("sigma": 1001)"), "/sigma: 1001 is over the limit of 1000"},
           {passed("blur", R"("radius": 1)"), R"(/radius: unknown key; did you mean "sigma"?)"},
           {passed("uv", R"("map": "row.png")"), R"(needs an "amount")"}}) {
    EXPECT_TRUE(mentions(failure(scene_of(4, 4, text)), {expected}));
  }
}

TEST_F(Mistakes, InASceneAreNamedAndLimitsAreKept) {
  const auto use = [](std::string_view name) { return node("use", fmt::format(R"("def": "{}")", name)); };
  const std::string cycle = R"("defs": {"egg": )" + use("hen") + R"(, "hen": )" + use("egg") + "}";
  EXPECT_TRUE(mentions(failure(scene_of(1, 1, use("egg"), cycle)), {R"("egg" uses "hen" uses "egg")"}));
  EXPECT_TRUE(mentions(failure(scene_of(1, 1, use("eg"), cycle)), {R"(did you mean "egg"?)"}));
  EXPECT_TRUE(mentions(failure("{}"), {R"("size" is required)"}));
  EXPECT_TRUE(mentions(failure(scene_of(1, 1, "", R"("version": 2)")), {"version 2"}));
  EXPECT_TRUE(mentions(failure(scene_of(16385, 1, "")), {"16385", "limit", "16384"}));

  std::string doubling = R"("defs": {"0": {"type": "group"})";
  for (int level = 1; level <= 20; ++level) {
    const std::string half = use(std::to_string(level - 1));
    doubling += fmt::format(R"(, "{}": {})", level, node("group", parent_of(fmt::format("{0}, {0}", half))));
  }
  EXPECT_TRUE(mentions(failure(scene_of(1, 1, use("20"), doubling + "}")), {"2097151 nodes", "limit"}));
}

}  // namespace
}  // namespace offstage::test

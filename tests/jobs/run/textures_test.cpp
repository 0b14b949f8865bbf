#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "jobs/run/frame_worker.hpp"
#include "support/studio.hpp"

namespace offstage::test {
namespace {

/// A red pixel that moves right by one in each frame, at 10 frames a second.
std::string walker(std::string_view more = "") {
  return fmt::format(R"({{"type": "rect", "size": [1, 1], "fill": "red", {}
      "position": {{"keys": [{{"time": 0, "value": [0, 0]}}, {{"time": 100, "value": [1000, 0]}}]}}}})",
                     more);
}

std::string shows(std::string_view texture, std::string_view more = "") {
  return fmt::format(R"({{"type": "sprite", {} "texture": "{}"}})", more, texture);
}

std::string strip(std::string_view nodes, std::string_view textures = "", std::string_view more = "") {
  return fmt::format(R"({{"size": [8, 1], "fps": 10, {} "nodes": [{}], "textures": {{{}}}}})", more, nodes, textures);
}

std::string texture(std::string_view name, std::string_view nodes, std::string_view more = "") {
  return fmt::format(R"("{}": {{"size": [8, 1], {} "nodes": [{}]}},)", name, more, nodes);
}

Formula red_at(const std::vector<double>& opacities) {
  return [opacities](int x, int) { return Levels{255 * opacities[x], 0, 0, 255 * opacities[x]}; };
}

constexpr std::string_view persists = R"("persist": true,)";
constexpr std::string_view trails = R"("passes": [{"type": "trail"}],)";

/// The store's counts after a new worker has drawn `count` frames, `stride` apart.
jobs::TextureStore::Counts counts_after(const std::string& json, int count, int stride = 1) {
  const scene::Scene scene = Studio().load(json);
  jobs::TextureStore::Counts counts;
  std::thread([&] {
    jobs::FrameWorker worker({});
    for (std::int64_t i = 0; i < count; ++i) worker.paint(scene, i * stride, {});
    counts = worker.texture_counts();
  }).join();
  return counts;
}

TEST(Textures, StartAfreshOrPersistUntilCleared) {
  const Studio studio;
  EXPECT_EQ(studio.draw(strip(shows("t"), texture("t", walker(), R"("background": "blue",)")), 3).letters(),
            "BBBRBBBB");
  const std::string pad =
      strip(shows("t"), texture("t", walker(), R"("background": "blue", "persist": true, "clear": [0.55, 0.3],)"));
  EXPECT_EQ(studio.draw(pad, 2).letters(), "RRRBBBBB");
  EXPECT_EQ(studio.draw(pad, 5).letters(), "BBBRRRBB");
  EXPECT_EQ(studio.draw(pad, 7).letters(), "BBBBBBRR");
  EXPECT_EQ(studio.draw(pad, 3).letters(), "BBBRBBBB");
}

TEST(Textures, FreezeAtTheLastFrameAtOrBeforeTheTime) {
  const Studio studio;
  EXPECT_EQ(studio.draw(strip(shows("t"), texture("t", walker(), R"("freeze": 0.39,)")), 7).letters(), "...R....");
  EXPECT_EQ(studio.draw(strip(shows("t"), texture("t", walker(), R"("freeze": 0.3, "persist": true,)")), 900'000'000)
                .letters(),
            "RRRR....");
}

TEST(Textures, SeeTheirOwnPreviousFrame) {
  const std::string shifted = shows("t", R"("position": [2, 0], "tint": "lime",)");
  const std::string start = R"("persist": true, "pixels": [{"at": [0, 0], "color": "white"}],)";
  EXPECT_EQ(Studio().draw(strip(shows("t"), texture("t", shifted, start)), 2).letters(), "W.G.G...");
}

TEST(Textures, ApplyPassesToAllTheyHoldInEveryFrame) {
  const std::string fading =
      R"("persist": true, "background": "white", "passes": [{"type": "color", "brightness": 0.5}],)";
  EXPECT_TRUE(Studio().draw(strip(shows("t"), texture("t", "", fading)), 2).has(4, 0, {32, 32, 32, 255}));
}

TEST(Textures, SetPixelsFromTheTopLeftInTheOrderOfTheirFrames) {
  const std::string json =
      R"({"size": [2, 2], "coordinates": "cocos", "nodes": [{"type": "sprite", "texture": "t", "position": [1, 1]}],
    "textures": {"t": {"size": [2, 2], "background": "white", "nodes": [{"type": "rect", "size": [1, 1], "fill": "lime"}], "pixels": [
      {"at": [1, 0], "color": "transparent", "frame": 4}, {"at": [1, 0], "color": "blue", "frame": 2}]}}})";
  const Studio studio;
  EXPECT_EQ(studio.draw(json, 1).letters(), "WW GW");
  EXPECT_EQ(studio.draw(json, 3).letters(), "WB GW");
  EXPECT_EQ(studio.draw(json, 9).letters(), "W. GW");
}

TEST(Textures, FollowTheScaleUnlessFixedAndCanBeSavedAlone) {
  const Studio studio;
  studio.write_png("start.png", "RG");
  const std::string json =
      R"({"size": [1, 1], "nodes": [{"type": "sprite", "texture": "live", "crop": [1, 0, 1, 1]}], "textures": {
    "live": {"size": [2, 1], "nodes": [{"type": "rect", "position": [1.5, 0], "size": [1, 1], "fill": "blue"}]},
    "picture": {"image": "start.png"}}})";
  EXPECT_EQ(studio.draw(json, 0, {.scale = 2}).letters(), ".B .B");
  EXPECT_EQ(studio.draw(json, 0, {.scale = 2, .texture = "live"}).letters(), "...B ...B");
  EXPECT_EQ(studio.draw(json, 0, {.scale = 2, .texture = "picture"}).letters(), "RG");
  EXPECT_TRUE(mentions(studio.failure(json, {.texture = "lvie"}), {"unknown texture", "\"live\""}));
}

TEST(Textures, RefuseCyclesAndUnknownNames) {
  const Studio studio;
  const std::string circle = texture("a", shows("b"), persists) + texture("b", shows("c")) + texture("c", shows("a"));
  EXPECT_TRUE(mentions(studio.failure(strip(shows("d"), circle)),
                       {R"("a" shows "b" shows "c" shows "a")", "unknown texture \"d\""}));
  EXPECT_TRUE(mentions(studio.failure(strip("", texture("a", shows("a")))), {"cycle", "persist"}));
  std::string chain = texture("40", "");
  for (int i = 0; i < 40; ++i) chain += texture(std::to_string(i), shows(std::to_string(i + 1)));
  EXPECT_TRUE(mentions(studio.failure(strip("", chain)), {"limit of 32"}));
  EXPECT_TRUE(mentions(failure_of([&] { studio.draw(strip(shows("a"), texture("a", walker(), persists)), 200'000); }),
                       {"\"a\"", "limit"}));
}

TEST(Textures, NameTheNodeThatMeetsALimitWhileItIsDrawn) {
  const Studio studio;
  const auto failure_in_texture = [&](std::string_view node) {
    return studio.failure(strip(shows("t"), texture("t", fmt::format("{}, {}", walker(), node))));
  };
  const std::string dashed =
      R"("type": "polyline", "points": [[0, 0], [8, 1]], "stroke": {"color": "red", "dash": [1e-7, 1e-7]})";
  EXPECT_TRUE(
      mentions(failure_in_texture(R"({"type": "group", "id": "outer", "isolate": true, "children": [{"id": "fine", )" +
                                  dashed + "}]}"),
               {R"(scene.json: the node "fine": the stroke has)", "limit"}));
  EXPECT_TRUE(
      mentions(failure_in_texture(R"({"type": "brush", "id": "pen", "points": [[0, 0]], "steps": 1, "stamp": {)" +
                                  dashed + "}}"),
               {R"(scene.json: the node "pen": the stroke has)"}));
  const std::string growing = R"({"type": "brush", "id": "pen", "points": [[0, 0], [8, 0]], "stamp": {"type": "group"},
      "spacing": {"keys": [{"time": 0, "value": 1}, {"time": 1, "value": 1e-6}]}})";
  EXPECT_TRUE(
      mentions(failure_of([&] { studio.draw(strip(growing), 10); }), {R"(the node "pen": )", "stamps", "limit"}));
}

TEST(TimePasses, OverATexturesOwnPastCostInProportionToTheFrames) {
  for (const char* pass : {R"({"type": "trail", "frames": 3})", R"({"type": "trail", "frames": 3, "persist": true})",
                           R"({"type": "motion_blur", "samples": 2, "shutter": 0.6})"}) {
    const std::string echo = shows("t", fmt::format(R"("opacity": 0.5, "passes": [{}],)", pass));
    const std::string json = strip(shows("t"), texture("t", echo + ", " + walker(), persists));
    // Too few frames to hang the test if the cost doubles with each.
    ASSERT_LE(counts_after(json, 2, 16).evaluated, 4 * 17) << pass;
    const jobs::TextureStore::Counts counts = counts_after(json, 200);
    EXPECT_LE(counts.evaluated, 3 * 200) << pass;
    EXPECT_LE(counts.bytes_held, 16 * 8 * 4) << pass;
  }
}

TEST(Trail, IsRefusedAtOnceIfItsLayersCannotBeHeld) {
  const std::string json = R"({"size": [1024, 1024], "passes": [{"type": "trail", "frames": 2000, "persist": true}]})";
  EXPECT_TRUE(mentions(failure_of([&] { Studio().draw(json, 5000); }), {"2000 layers", "8388608000", "limit"}));
}

TEST(Trail, FollowsAncestorsAndLeavesTheBackgroundOut) {
  const Studio studio;
  const std::string rider =
      R"("children": [{"type": "rect", "size": [1, 1], "fill": "red", "passes": [{"type": "trail"}]}],
                               "opacity": 0, "cascade": false,)";
  EXPECT_TRUE(studio.draw(strip(walker(rider)), 5).matches(red_at({0, 0, 0.25, 0.5, 0.75, 1, 0, 0})));
  EXPECT_TRUE(studio.draw(strip(walker(trails)), 1).matches(red_at({0.75, 1, 0, 0, 0, 0, 0, 0})));
  const Drawing whole = studio.draw(strip(walker(), "", std::string(trails) + R"("background": "#0000ff80",)"), 5);
  EXPECT_TRUE(whole.has(0, 0, {0, 0, 128, 128}));
  EXPECT_TRUE(whole.has(3, 0, {128, 0, 64, 191}));
}

TEST(Trail, PersistsInLayersUntilCleared) {
  const std::string json =
      strip(walker(R"("passes": [{"type": "trail", "frames": 2, "persist": true, "clear": [0.5]}],)"));
  const Studio studio;
  EXPECT_TRUE(studio.draw(json, 4).matches(red_at({1, 0.5, 1, 0.5, 1, 0, 0, 0})));
  EXPECT_TRUE(studio.draw(json, 5).matches(red_at({0, 0, 0, 0, 0, 1, 0, 0})));
  EXPECT_TRUE(studio.draw(json, 7).matches(red_at({0, 0, 0, 0, 0, 1, 0.5, 1})));
}

TEST(MotionBlur, AveragesTheMiddlesOfTheShutter) {
  const std::string blurs = R"("passes": [{"type": "motion_blur", "samples": 2, "shutter": 0.4}],)";
  const Studio studio;
  const Formula two_instants = red_at({0, 0, 0, 0.5, 0, 0.5, 0, 0});
  EXPECT_TRUE(studio.draw(strip(walker(blurs)), 6).matches(two_instants));
  EXPECT_TRUE(studio.draw(strip(shows("t", blurs), texture("t", walker())), 6).matches(two_instants));
  // Between frames, a persisting texture shows the frame that has gone.
  const std::string between = shows("t", R"("passes": [{"type": "motion_blur"}],)");
  EXPECT_EQ(studio.draw(strip(between, texture("t", walker(), persists)), 3).letters(), "RRR.....");
}

TEST(TimePasses, AreRefusedPastTheLimitAndInBackdrops) {
  const Studio studio;
  const std::string nested =
      R"("id": "deep", "passes": [{"type": "motion_blur", "samples": 100}, {"type": "trail", "frames": 100}],)";
  EXPECT_TRUE(mentions(studio.failure(strip(walker(nested))), {"\"deep\"", "10000", "limit"}));
  EXPECT_TRUE(mentions(studio.failure(strip(walker(R"("backdrop": [{"type": "trail"}],)"))), {"/nodes/0/backdrop"}));
}

TEST(SortByY, DrawsFromTheTopOfTheScreenInBothSystems) {
  for (const auto& [coordinates, expected] : {std::pair{"image", "B R R"}, std::pair{"cocos", "R B B"}}) {
    EXPECT_EQ(Studio()
                  .draw(fmt::format(
                      R"({{"size": [1, 3], "coordinates": "{}", "nodes": [{{"type": "group", "sort": "y", "children": [
      {{"type": "rect", "size": [1, 2], "position": [0, 1], "fill": "red"}}, {{"type": "rect", "size": [1, 2], "fill": "blue"}}]}}]}})",
                      coordinates))
                  .letters(),
              expected);
  }
}

/// Textures that persist, show each other and themselves, and are seen through passes over time.
std::string tangle() {
  const std::string faint = R"("opacity": 0.3, "position": [1, 0],)";
  const std::string blinks =
      R"("visible": {"keys": [{"time": 0, "value": true}, {"time": 0.2, "value": false}, {"time": 0.9, "value": true}], "loop": true},)";
  return strip(
      shows("base") + "," + shows("base", blinks + std::string(trails)) + "," + shows("left", faint) + "," +
          shows("live", R"("passes": [{"type": "motion_blur", "samples": 3, "shutter": 0.25}],)" + faint),
      texture("base", walker(R"("opacity": 0.5,)") + "," + shows("base", faint + std::string(trails)), persists) +
          texture("left", shows("base", faint + R"("passes": [{"type": "trail", "frames": 2, "persist": true}],)"),
                  persists) +
          texture("right", shows("left", faint), persists) + texture("live", shows("right")));
}

TEST(TextureStore, GivesAFrameTheSamePixelsInAnyOrder) {
  const Studio studio;
  const scene::Scene scene = studio.load(tangle());
  std::vector<Drawing> in_sequence;
  in_sequence.reserve(14);
  for (int frame = 0; frame < 14; ++frame) in_sequence.push_back(Studio::draw(scene, frame));
  EXPECT_FALSE(in_sequence[5].matches(in_sequence[6]));
  for (const int frame : {9, 2, 13, 5, 6, 0, 10})
    EXPECT_TRUE(Studio::draw(scene, frame).matches(in_sequence[frame])) << frame;
}

TEST(TextureStore, WorksInProportionToTheFramesAndHoldsNoMore) {
  for (const int stride : {1, 2, 7}) {
    const auto short_run = counts_after(tangle(), 63 / stride, stride);
    const auto long_run = counts_after(tangle(), 4 * 63 / stride, stride);
    EXPECT_LE(long_run.evaluated, 5 * short_run.evaluated) << stride;
    EXPECT_LE(long_run.bytes_held, 2 * short_run.bytes_held) << stride;
  }
  EXPECT_EQ(counts_after(strip(shows("t") + "," + shows("t"), texture("t", walker(), persists)), 50).evaluated, 51);
}

TEST(TextureStore, DrawsOnceWhatDoesNotChange) {
  EXPECT_EQ(
      counts_after(strip(shows("t"), texture("t", R"({"type": "circle", "radius": 3, "fill": "red"})")), 20).drawn, 1);
  // Its start, and frame 0.
  EXPECT_EQ(counts_after(strip(shows("t"), texture("t", "", R"("persist": true, "background": "red",)")), 20).drawn, 2);
}

}  // namespace
}  // namespace offstage::test

#include <algorithm>

#include "scene/sketch.hpp"

namespace offstage::test {
namespace {

using std::numbers::pi;
using Shapes = Sketch;
using Sprites = Sketch;
using Meshes = Sketch;

TEST_F(Shapes, CoverTheirPixelsInBothSystems) {
  struct Case {
    std::string node;
    std::string_view image;
    std::string_view cocos;
  };
  for (const Case& each : std::initializer_list<Case>{
           {rect(2, 1, "red", R"("position": [1, 0])"), ".RR. .... ....", ".... .... .RR."},
           {node("path", R"("d": "M0 0h3v1H1v1H0z", "fill": "lime")"), "GGG. G... ....", ".... G... GGG."},
           {node("polyline", R"("points": [[0,0], [1,0], [1,2], [0,2]], "fill": "blue")"), "B... B... ....",
            ".... B... B..."},
           {node("polyline", R"("points": [[0,0.5], [2.5,0.5], [2.5,2]], "stroke": {"color": "red"})"),
            "RRR. ..R. ....", ".... ..R. RRR."},
           {node("points", R"("points": [[0.5,0.5], [3.5,1.5]], "fill": "white")"), "W... ...W ....", ".... ...W W..."},
           {node("points", R"("points": [[2,1]], "point_size": 2, "fill": "white")"), ".WW. .WW. ....",
            ".... .WW. .WW."}}) {
    EXPECT_EQ(letters(4, 3, each.node), each.image) << each.node;
    EXPECT_EQ(letters(4, 3, each.node, cocos), each.cocos) << each.node;
  }
  EXPECT_TRUE(drawn(1, 1, rect(0.5, 0.5, "white")).has(0, 0, white(0.25)));
}

TEST_F(Shapes, HaveTheAreasOfTheirFormulas) {
  const std::string line = R"("points": [[10,30], [50,30]], "stroke": {"color": "red", "width": 8, )";
  const std::string corner = R"("points": [[10,10], [40,10], [40,40]], "stroke": {"color": "red", "width": 8, )";
  const std::string ring = R"("d": "M0 0h30v30h-30z M10 10h10v10h-10z", "fill": "red", )";
  for (const auto& [text, area] : std::initializer_list<std::pair<std::string, double>>{
           {node("circle", R"("radius": 20, "position": [30, 30], "fill": "red")"), pi * 400},
           {node("circle", R"("radius": 20, "fill": "red")"), pi * 100},
           {node("circle", R"("radius": 20, "position": [30, 30], "stroke": {"color": "red", "width": 2})"), pi * 80},
           {node("ellipse", R"("size": [60, 20], "fill": "red")"), pi * 300},
           {rect(40, 30, "red", R"("radius": 10)"), 1200 - (4 - pi) * 100},
           {rect(40, 20, "red", R"("radius": 500)"), 800 - (4 - pi) * 100},
           {node("path", R"("d": "M0 0Q30 60 60 0z", "fill": "red")"), 60 * 30 * 2 / 3},
           {node("path", R"("d": "M0 0C0 40 50 40 50 0z", "fill": "red")"), 50 * 40 * 0.6},
           {node("path", R"("d": "M0 30a20 20 0 0 1 40 0z", "fill": "red")"), pi * 200},
           {node("path", ring), 900},
           {node("path", ring + R"("fill_rule": "evenodd")"), 800},
           {node("polyline", line + "}"), 320},
           {node("polyline", line + R"("cap": "square"})"), 384},
           {node("polyline", line + R"("cap": "round"})"), 320 + pi * 16},
           {node("polyline", line + R"("dash": [6, 4]})"), 4 * 6 * 8},
           {node("polyline", corner + "}"), 480},
           {node("polyline", corner + R"("join": "bevel"})"), 472},
           {node("polyline", corner + R"("join": "round"})"), 464 + pi * 4},
           {node("polyline", R"("points": [[5,5], [25,5], [25,25], [5,25]], "closed": true,
                                "stroke": {"color": "red", "width": 2})"),
            22 * 22 - 18 * 18}}) {
    EXPECT_NEAR(drawn(64, 64, text).area(), area, area * 0.005) << text;
    EXPECT_NEAR(drawn(64, 64, text, cocos).area(), area, area * 0.005) << text;
  }
}

TEST_F(Shapes, StrokeIsCentredOnTheOutlineAndOverTheFill) {
  EXPECT_EQ(letters(6, 5, rect(3, 3, "red", R"("position": [1, 1], "stroke": {"color": "blue", "width": 2})")),
            "BBBBB. BBBBB. BBRBB. BBBBB. BBBBB.");
  EXPECT_EQ(letters(8, 2, node("path", R"("d": "M1 0 V2", "stroke": {"color": "blue", "width": "25%"})")),
            "BB...... BB......");
}

TEST_F(Shapes, GradientsAreInLocalPixels) {
  const std::string linear = node("rect", R"("size": [4, 16], "position": [0, 0], "fill":
      {"type": "linear", "from": [0, 4], "to": [0, 12], "stops": [[0, "red"], [1, "blue"]]})");
  const auto at_height = [](double y) {
    const double share = std::clamp((y - 4) / 8, 0.0, 1.0);
    return Levels{255 * (1 - share), 0, 255 * share, 255};
  };
  EXPECT_TRUE(drawn(4, 16, linear).matches([&](int, int y) { return at_height(y + 0.5); }));
  EXPECT_TRUE(drawn(4, 16, linear, cocos).matches([&](int, int y) { return at_height(15.5 - y); }));

  const std::string radial = node("rect", R"("size": [8, 8], "scale": 2, "fill":
      {"type": "radial", "center": [2, 3], "radius": 5, "stops": [[0, "white"], [1, "transparent"]]})");
  EXPECT_TRUE(drawn(16, 16, radial).matches([](int x, int y) {
    return white(std::max(0.0, 1 - std::hypot(x - 3.5, y - 5.5) / 10));
  }));
}

TEST_F(Shapes, ThoseThatCanNeverShowAreWarnedOf) {
  const auto warnings = [&](const std::string& text) {
    std::string all;
    for (const Diagnostic& warning : load(scene_of(9, 9, text)).warnings) all += warning.text();
    return all;
  };
  const auto mesh = [](std::string_view last) {
    return node("mesh", fmt::format(R"("vertices": [{{"position": [0,0]}}, {{"position": [1,1]}}, {}])", last));
  };
  EXPECT_TRUE(mentions(warnings(node("polyline", R"("points": [[0,0], [9,5]], "fill": "red")")), {"/fill", "stroke"}));
  EXPECT_TRUE(mentions(warnings(node("path", R"("d": "M0 0L4 2L8 4", "fill": "red")")), {"/fill", "stroke"}));
  EXPECT_TRUE(mentions(warnings(node("path", R"("d": "M4 4", "stroke": {"color": "red"})")), {"/d", "only moves"}));
  EXPECT_TRUE(mentions(warnings(mesh(R"({"position": [3,3]})")), {"/vertices", "one line"}));
  EXPECT_TRUE(
      mentions(warnings(node("circle", R"("radius": 1, "fill": "red", "anchor": [1, 1])")), {"anchor", "circle"}));
  EXPECT_TRUE(mentions(warnings(node("group", R"("size": [9, 9], "anchor": [50, 50])")), {"anchor", "not pixels"}));
  EXPECT_TRUE(mentions(warnings(node("group", R"("skew": [30, 60])")), {"skew", "line"}));
  EXPECT_TRUE(mentions(
      warnings(node("polyline", R"("points": [[0,1], [9,1]], "stroke": {"color": "red"}, "clip": true)")), {"clip"}));
  EXPECT_TRUE(mentions(failure(scene_of(9, 9, node("group", R"("skew": [90, 0], "position": {"x": 1})"))),
                       {"/nodes/0/skew", "a list of 2"}));
  EXPECT_EQ(warnings(mesh(R"({"position": [3,4]})")), "");
  EXPECT_EQ(warnings(node("path", R"("d": "M0 0Q4 4 8 0", "fill": "red")")), "");
  EXPECT_EQ(warnings(node("polyline", R"("points": [[0,0], [9,5]], "stroke": {"color": "red"})")), "");
}

TEST_F(Shapes, AStrokesOwnBoundsAreTheBoxOfItsPasses) {
  const std::string line = node("polyline", R"("points": [[0,2], [4,2]], "stroke": {"color": "red", "width": 2},
                                               "passes": [{"type": "uv", "offset": [0.5, 0], "wrap": "transparent"}])");
  EXPECT_EQ(draw(scene_of(6, 4, line)).letters(), "...... RR.... RR.... ......");
}

TEST_F(Sprites, AreUprightAndAddressedFromTheTopLeftInBothSystems) {
  write_png("nine.png", "RGB CWM YKR");
  struct Case {
    std::string_view picture;
    PixelSize size;
    std::string_view keys;
    std::string_view expected;
  };
  for (const Case& each : std::initializer_list<Case>{
           {"four", {2, 2}, "", "RG BY"},
           {"four", {4, 2}, R"("size": ["100%", 2])", "RRGG BBYY"},
           {"four", {2, 2}, R"("flip": [true, false])", "GR YB"},
           {"four", {2, 2}, R"("flip": [false, true])", "BY RG"},
           {"nine", {2, 1}, R"("crop": [1, 0, 2, 1])", "GB"},
           {"four", {4, 2}, R"("size": [4, 2], "fit": "contain")", ".RG. .BY."},
           {"row", {2, 1}, R"("size": [2, 1], "fit": "cover")", "GB"},
           {"nine", {5, 4}, R"("size": [5, 4], "slice": [1, 1, 1, 1])", "RGGGB CWWWM CWWWM YKKKR"},
           {"nine", {3, 5}, R"("size": [3, 5], "slice": [0, 2, 0, 0])", "RGB CWM YKR YKR YKR"},
           {"four", {2, 2}, R"("uv": {"offset": [0, 0.5]})", "BY RG"},
           {"four", {4, 2}, R"("size": [4, 2], "uv": {"scale": [2, 1]})", "RGRG BYBY"},
           {"four", {2, 2}, R"("uv": {"rotation": 90})", "GY RB"},
           {"row", {4, 1}, R"("uv": {"offset": [0.5, 0]})", "BYRG"},
           {"row", {4, 1}, R"("uv": {"offset": [0.5, 0], "wrap": "mirror"})", "BYYB"},
           {"row", {4, 1}, R"("uv": {"offset": [0.5, 0], "wrap": "clamp"})", "BYYY"},
           {"row", {4, 1}, R"("uv": {"offset": [0.5, 0], "wrap": "transparent"})", "BY.."},
           {"row", {2, 1}, R"("crop": [1, 0, 2, 1], "uv": {"offset": [0.5, 0]})", "BG"}}) {
    const auto [width, height] = each.size;
    EXPECT_EQ(letters(width, height, sprite(each.picture, each.keys)), each.expected) << each.keys;
    const std::string centred = sprite(each.picture, fmt::format(R"("position": ["50%", "50%"], {})", each.keys));
    EXPECT_EQ(letters(width, height, centred, cocos), each.expected) << each.keys;
  }
}

TEST_F(Sprites, FlipLeavesTheChildren) {
  EXPECT_EQ(letters(4, 1, sprite("row", parent_of(rect(1, 1, "white"), R"("flip": [true, false])"))), "WBGR");
}

TEST_F(Sprites, LinearFilterMixesNeighboursButNothingOutsideTheCrop) {
  const Drawing drawing = drawn(8, 1, node("sprite", R"("image": "row.png", "crop": [1, 0, 2, 1], "size": [8, 1])"));
  EXPECT_TRUE(drawing.matches([](int x, int) {
    const double share = std::clamp((x + 0.5) / 4 - 0.5, 0.0, 1.0);
    return Levels{0, 255 * (1 - share), 255 * share, 255};
  }));
}

TEST_F(Sprites, StrongReductionDoesNotAlias) {
  write_png("lines.png", {256, 256}, [](int x, int) { return white(x % 4 == 0 ? 1 : 0); });
  const Drawing drawing = drawn(9, 9, node("sprite", R"("image": "lines.png", "size": [9, 9])"));
  EXPECT_TRUE(drawing.matches([](int, int) { return white(0.25); }, 8));
}

TEST_F(Sprites, OnlyTurnedOrRoundedEdgesAreAntialiased) {
  EXPECT_EQ(letters(6, 1, sprite("row", R"("position": [0.7, 0.2])")), ".RGBY.");
  const Drawing turned = drawn(40, 40, sprite("four", R"("size": [20, 20], "position": [15, 2], "rotation": 30)"));
  EXPECT_NEAR(turned.area(), 400, 1);
  EXPECT_GT(std::ranges::count(turned.letters(), '?'), 60);
  EXPECT_NEAR(drawn(40, 40, sprite("four", R"("size": [40, 40], "radius": 10)")).area(), 1600 - (4 - pi) * 100, 2);
}

TEST_F(Sprites, SpeedMovesTheLookupAndIsIntegrated) {
  const auto at = [&](std::string_view speed, std::int64_t frame) {
    return draw(scene_of(4, 1, sprite("row", fmt::format(R"("uv": {{"speed": {}}})", speed))), frame).letters();
  };
  EXPECT_EQ(at("[0.5, 0]", 30), "GBYR");
  EXPECT_EQ(at("[0.5, 0]", 600'000'030), "GBYR");
  EXPECT_EQ(at(R"({"keys": [{"time": 0, "value": [0, 0]}, {"time": 1, "value": [1, 0]}]})", 60), "BYRG");
}

TEST_F(Meshes, MixTheirCornersColours) {
  const std::string strip = node("mesh", R"("vertices": [
      {"position": [0, 0], "color": "black"}, {"position": [8, 0], "color": "red"},
      {"position": [0, 8], "color": "lime"}, {"position": [8, 8], "color": "yellow"}])");
  const auto at = [](double x, double y) { return Levels{255 * x / 8, 255 * y / 8, 0, 255}; };
  EXPECT_TRUE(drawn(8, 8, strip).matches([&](int x, int y) { return at(x + 0.5, y + 0.5); }));
  EXPECT_TRUE(drawn(8, 8, strip, cocos).matches([&](int x, int y) { return at(x + 0.5, 7.5 - y); }));
}

TEST_F(Meshes, ShowTheirSourceAndCoverPixelsByTheirCentres) {
  const std::string corners = R"("vertices": [{"position": [0, 0]}, {"position": [2.2, 0]},
                                              {"position": [0, 2.2]}, {"position": [2.2, 2.2]}], )";
  const std::string source = R"("image": "four.png", "filter": "nearest", )";
  EXPECT_EQ(letters(3, 2, node("mesh", corners + R"("indices": [0, 1, 2])")), "WW. W..");
  EXPECT_EQ(letters(2, 2, node("mesh", corners + source)), "RG BY");
  EXPECT_EQ(letters(2, 2, node("mesh", corners + source), cocos), "RG BY");
  EXPECT_EQ(letters(2, 2, node("mesh", corners + source + R"("uv": {"offset": [0.5, 0]})")), "GR YB");
  EXPECT_EQ(letters(2, 2, node("mesh", source + R"("vertices": [
      {"position": [0, 0], "uv": [0, 0]}, {"position": [2, 0], "uv": [0, 1]},
      {"position": [0, 2], "uv": [1, 0]}, {"position": [2, 2], "uv": [1, 1]}])")),
            "RB GY");
}

}  // namespace
}  // namespace offstage::test

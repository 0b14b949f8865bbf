#include <fmt/format.h>

#include "scene/evaluate/inspect.hpp"
#include "support/studio.hpp"

namespace offstage::test {
namespace {

/// `x,y wxh` of each node with an id, in file order, with `;` between them.
std::string boxes(std::string_view nodes, std::string_view more = "") {
  const scene::Scene scene = Studio().load(fmt::format(R"({{"size": [200, 100], {} "nodes": [{}]}})", more, nodes));
  std::string text;
  for (const scene::NodeReport& node : scene::inspect(scene, 0, {})) {
    if (node.id.empty()) continue;
    const Rect& box = node.bounds;
    text +=
        fmt::format("{}{:g},{:g} {:g}x{:g}", text.empty() ? "" : "; ", box.left, box.top, box.width(), box.height());
  }
  return text;
}

std::string tile(std::string_view id, int width, int height, std::string_view more = "") {
  return fmt::format(R"({{"type": "rect", "id": "{}", {} "size": [{}, {}], "fill": "red"}},)", id, more, width, height);
}

std::string flex(std::string_view layout, std::string_view children, std::string_view more = "") {
  return fmt::format(R"({{"type": "group", {} "layout": {{{}}}, "children": [{}]}},)", more, layout, children);
}

constexpr std::string_view wide = R"("size": [100, 40],)";

TEST(Layout, HugsItsChildrenWithGapAndPadding) {
  const std::string two = tile("a", 30, 10) + tile("b", 20, 30);
  EXPECT_EQ(boxes(flex(R"("gap": 4, "padding": [1, 2, 3, 5])", two, R"("id": "all",)")),
            "0,0 58x37; 1,2 30x10; 35,2 20x30");
  EXPECT_EQ(
      boxes(flex(R"("direction": "column", "gap": 4, "padding": [1, 2], "align": "center")", two, R"("id": "all",)")),
      "0,0 32x48; 1,2 30x10; 6,16 20x30");
  EXPECT_EQ(boxes(flex(R"("gap": 4, "padding": 3)", "", R"("id": "all",)")), "0,0 6x6");
}

TEST(Layout, AlignsAndJustifies) {
  const std::string two = tile("a", 30, 10) + tile("b", 20, 30);
  EXPECT_EQ(boxes(flex(R"("justify": "center", "align": "end")", two, wide)), "25,30 30x10; 55,10 20x30");
  EXPECT_EQ(boxes(flex(R"("justify": "end", "align": "center")", two, wide)), "50,15 30x10; 80,5 20x30");
  EXPECT_EQ(boxes(flex(R"("justify": "space_between", "align": "stretch")", two, wide)), "0,0 30x40; 80,0 20x40");
  EXPECT_EQ(boxes(flex(R"("direction": "column", "align": "stretch")", two)), "0,0 30x10; 0,10 30x30");
}

TEST(Layout, SharesWhatIsLeftByGrow) {
  EXPECT_EQ(boxes(flex(R"("gap": 5)",
                       tile("a", 10, 5, R"("grow": 1,)") + tile("b", 10, 5) + tile("c", 10, 5, R"("grow": 2,)"), wide)),
            "0,0 30x5; 35,0 10x5; 50,0 50x5");
  EXPECT_EQ(boxes(flex("", R"({"type": "group", "grow": 1},)" + tile("a", 10, 5), wide)), "90,0 10x5");
}

TEST(Layout, WrapsIntoLinesAGapApart) {
  const std::string three = tile("a", 45, 10) + tile("b", 45, 20) + tile("c", 45, 5);
  EXPECT_EQ(boxes(flex(R"("wrap": true, "gap": 10, "justify": "center")", three, R"("size": [100, 35],)")),
            "0,0 45x10; 55,0 45x20; 27.5,30 45x5");
  // One that hugs wraps at the width that its parent leaves it.
  const std::string tags = flex(R"("wrap": true)", three, R"("id": "tags",)");
  EXPECT_EQ(boxes(flex(R"("direction": "column")", tags + tile("d", 1, 1), wide)),
            "0,0 90x25; 0,0 45x10; 45,0 45x20; 0,20 45x5; 0,25 1x1");
  EXPECT_EQ(boxes(flex("", tile("d", 40, 1) + tags, wide)),
            "0,0 40x1; 40,0 60x35; 40,0 45x10; 40,10 45x20; 40,30 45x5");
}

// By CSS Flexbox 9.4: with `align-content: normal`, the lines share the spare thickness equally.
TEST(Layout, AlignsWithinLinesThatShareTheBox) {
  EXPECT_EQ(boxes(flex(R"("wrap": true, "align": "center")", tile("a", 30, 10), wide)), "0,15 30x10");
  EXPECT_EQ(boxes(flex(R"("wrap": true, "align": "stretch")", tile("a", 30, 10), wide)), "0,0 30x40");
  EXPECT_EQ(boxes(flex(R"("wrap": true, "align": "end", "direction": "column")", tile("a", 30, 10), wide)),
            "70,0 30x10");
  const std::string two = tile("a", 60, 10) + tile("b", 60, 6);
  EXPECT_EQ(boxes(flex(R"("wrap": true, "gap": 4)", two, wide)), "0,0 60x10; 0,24 60x6");
  EXPECT_EQ(boxes(flex(R"("wrap": true, "gap": 4, "align": "center")", two, wide)), "0,5 60x10; 0,29 60x6");
  EXPECT_EQ(boxes(flex(R"("wrap": true, "align": "center")", tile("a", 30, 50), wide)), "0,0 30x50");
}

std::string warnings(std::string_view nodes, std::string_view more = "") {
  std::string text;
  const std::string json = fmt::format(R"({{"size": [200, 100], {} "nodes": [{}]}})", more, nodes);
  for (const Diagnostic& warning : Studio().load(json).warnings) text += warning.text() + '\n';
  return text;
}

TEST(Layout, WarnsOfChildrenThatDoNotFit) {
  const std::string three = tile("a", 60, 30) + tile("b", 60, 30) + tile("c", 60, 30);
  EXPECT_TRUE(mentions(warnings(flex("", three, wide)), {"/nodes/0/children/1", "\"b\" and 1 more", "by 80 px"}));
  EXPECT_TRUE(mentions(warnings(flex(R"("wrap": true)", three, wide)), {"\"b\"", "by 50 px"}));
  EXPECT_TRUE(mentions(warnings(flex(R"("justify": "end")", three, wide)), {"\"a\"", "by 80 px"}));
  EXPECT_TRUE(mentions(warnings(flex(R"("align": "center")", tile("a", 9, 50), wide)), {"\"a\"", "by 5 px"}));
  const std::string_view shrinking =
      R"("size": {"keys": [{"time": 0, "value": [180, 30]}, {"time": 1, "value": [0, 30]}]},)";
  EXPECT_TRUE(mentions(warnings(flex("", three, shrinking), R"("fps": 2, "duration": 1,)"), {"in frame 1", "\"b\""}));
}

TEST(Layout, SaysNothingOfWhatFitsOrIsMeantToStickOut) {
  const std::string third = R"({"type": "rect", "size": ["33.34%", 9], "fill": "red"},)";
  for (const std::string& nodes : {
           flex("", tile("a", 150, 9), R"("size": [100, 40], "clip": true,)"),
           flex("", third + third + third, wide),
           flex(R"("gap": 0.1, "padding": 0.7)", tile("a", 150, 9) + tile("b", 150, 90)),
           flex("", tile("a", 150, 9, R"("absolute": true,)"), wide),
           flex("", tile("a", 150, 9, R"("visible": false,)"), wide),
           flex("", tile("a", 90, 9, R"("position": [50, -20], "scale": 3,)"), wide),
           flex(R"("align": "stretch")", tile("a", 9, 90), wide),
           flex(R"("gap": 9)", tile("a", 100, 9) + R"({"type": "group", "grow": 1})", wide),
       }) {
    EXPECT_EQ(warnings(nodes), "") << nodes;
  }
}

TEST(Layout, PlacesBoxesWhateverTheirAnchorsAndLeavesAbsoluteOnesOut) {
  const std::string children = tile("a", 10, 10, R"("anchor": [0.5, 0.5], "scale": 2, "position": [1, 2],)") +
                               tile("b", 5, 5, R"("absolute": true, "position": ["50%", 0],)") +
                               R"({"type": "circle", "id": "c", "radius": 4, "fill": "red"},
                                  {"type": "rect", "id": "d", "size": ["10%", "50%"], "fill": "red"})";
  EXPECT_EQ(boxes(flex("", children, wide)), "-4,-3 20x20; 50,0 5x5; 10,0 8x8; 18,0 10x20");
}

TEST(Layout, StartsFromTheTopInCocosCoordinates) {
  EXPECT_EQ(boxes(flex(R"("direction": "column")", tile("a", 5, 10) + tile("b", 5, 20, R"("position": [0, 3],)"), wide),
                  R"("coordinates": "cocos",)"),
            "0,60 5x10; 0,67 5x20");
}

TEST(Layout, WrapsLongTextInACrowdedRowAndKeepsShortWordsWhole) {
  const std::string label = R"({"type": "text", "id": "a", "text": "Price:"},)";
  const std::string words = R"({"type": "text", "text": "a b c d e f g h i j k l m n o p q r s t u v w x y z"},)";
  EXPECT_EQ(boxes(flex("", label + words, wide)), boxes(label));
}

TEST(Layout, NestsDeeply) {
  std::string nest = tile("a", 300, 10);
  for (int i = 0; i < 60; ++i)
    nest = flex(i % 2 == 0 ? R"("align": "stretch", "padding": 1)" : R"("direction": "column", "padding": 1)", nest);
  EXPECT_EQ(boxes(flex("", nest, wide)), "60,60 300x10");
}

TEST(Layout, WarnsOfGrowWithNoLayout) {
  const scene::Scene scene =
      Studio().load(fmt::format(R"({{"size": [9, 9], "nodes": [{}]}})", tile("a", 1, 1, R"("grow": 1,)")));
  ASSERT_EQ(scene.warnings.size(), 1);
  EXPECT_TRUE(mentions(scene.warnings[0].text(), {"/nodes/0", "layout"}));
}

}  // namespace
}  // namespace offstage::test

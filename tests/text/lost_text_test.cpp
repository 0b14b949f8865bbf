#include <gtest/gtest.h>

#include "scene/scene.hpp"
#include "support/studio.hpp"

// In DejaVu Sans at 128 pixels, an H is 96.25 wide and its ink runs from 12.6 to 83.7. At 16, a line is 18.6 tall.
namespace offstage::test {
namespace {

class LostText : public testing::Test, public Studio {
 protected:
  std::string warnings(std::string_view node, std::string_view top = "") const {
    std::string all;
    const std::string json =
        fmt::format(R"({{"size": [200, 150], "variables": {{"h": "H"}}, {} "nodes": [{}]}})", top, node);
    for (const Diagnostic& warning : load(json).warnings) all += warning.text();
    return all;
  }
  static std::string text(std::string_view keys) {
    return fmt::format(R"({{"type": "text", "font_size": 128, {}}})", keys);
  }
  static std::string inside(std::string_view keys, std::string_view child) {
    return fmt::format(R"({{"type": "group", {}, "children": [{}]}})", keys, child);
  }
};

TEST_F(LostText, FromAVariableMayNotRunOffThePicture) {
  EXPECT_TRUE(
      mentions(warnings(text(R"("text": "HH{{h}}", "id": "t")")), {"/nodes/0", R"("t" runs off the right)", "77 px"}));
  EXPECT_TRUE(mentions(warnings(text(R"("spans": [{"text": "HH"}, {"text": "{{h}}"}])")), {"right"}));
  EXPECT_TRUE(mentions(warnings(text(R"("text": "H {{h}}", "width": 100)")), {"bottom"}));
  EXPECT_TRUE(mentions(warnings(text(R"("text": "{{h}}", "position": [-500, 0])")), {"left"}));
  EXPECT_EQ(warnings(text(R"("text": "HHH")")), "");
  EXPECT_EQ(warnings(text(R"("text": "HH{{h}}")"), R"("duration": 1,)"), "");
}

TEST_F(LostText, IsJudgedByItsInkWhereItIsDrawn) {
  EXPECT_EQ(warnings(text(R"("text": "{{h}}  ", "position": [116, -20])")), "");
  EXPECT_EQ(warnings(text(R"("text": "{{h}}", "size": [900, 900])")), "");
  EXPECT_EQ(warnings(inside(R"("scale": 0.5)", text(R"("text": "HH{{h}}")"))), "");
  EXPECT_TRUE(mentions(warnings(inside(R"("rotation": 90, "position": [150, 0])", text(R"("text": "H{{h}}")"))),
                       {"bottom", "30 px"}));
  const std::string tall = text(R"("text": "{{h}}", "size": [200, 400], "anchor": [0, 1], "position": [0, 150])");
  EXPECT_EQ(warnings(tall, R"("coordinates": "cocos",)"), "");
  EXPECT_TRUE(mentions(warnings(tall), {"top"}));
}

TEST_F(LostText, MayBeHiddenOnPurpose) {
  const std::string wide = text(R"("text": "HH{{h}}")");
  EXPECT_EQ(warnings(inside(R"("size": [190, 150], "clip": true)", wide)), "");
  EXPECT_EQ(warnings(inside(R"("opacity": 0)", wide)), "");
  constexpr std::string_view square = R"({"type": "rect", "size": [99, 99], "fill": "red"})";
  EXPECT_EQ(warnings(inside(fmt::format(R"("mask": {})", square), wide)), "");
  EXPECT_TRUE(mentions(warnings(inside(fmt::format(R"("mask": {})", wide), square)), {"/nodes/0/mask", "right"}));
  for (const std::string_view size : {"[200, 150]", "[250, 150]", "[200, 100]"}) {
    const std::string card = inside(fmt::format(R"("size": {}, "clip": true)", size), wide);
    EXPECT_TRUE(mentions(warnings(card), {"right", "77 px"})) << size;
  }
}

TEST_F(LostText, BehindAnEllipsisIsAWarningIfItWasMeantToShrink) {
  constexpr std::string_view keys = R"("text": "HHHH HHHH", "width": 100, "max_lines": 1)";
  EXPECT_EQ(warnings(text(keys)), "");
  EXPECT_EQ(warnings(text(fmt::format(R"({}, "min_font_size": 15)", keys))), "");
  EXPECT_TRUE(mentions(warnings(text(fmt::format(R"({}, "min_font_size": 16)", keys))), {"/nodes/0", "ellipsis"}));
}

}  // namespace
}  // namespace offstage::test

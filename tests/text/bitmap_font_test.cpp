#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "scene/evaluate/inspect.hpp"
#include "support/program.hpp"
#include "support/studio.hpp"

namespace offstage::test {
namespace {

using namespace std::string_literals;

constexpr std::string_view text_form = R"(info face="Tiny Caps" size=-4 charset=""
common lineHeight=3 base=2 scaleW=4 scaleH=2 pages=2
page id=0 file="first page.png"
page id=1 file="second.png"
chars count=5
char id=32   x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=2 page=0 chnl=15
char id=46   x=2 y=0 width=1 height=1 xoffset=0 yoffset=1 xadvance=1 page=0 chnl=15 letter="""
char id=65   x=0 y=0 width=2 height=2 xoffset=0 yoffset=0 xadvance=3 page=0 chnl=15 letter="="
char id=66   x=1 y=0 width=1 height=2 xoffset=1 yoffset=1 xadvance=3 page=1 chnl=15
char id=128512 x=0 y=0 width=1 height=1 xoffset=-1 yoffset=2 xadvance=1 page=1 chnl=15
kernings count=2
kerning first=66 second=66 amount=1
kerning first=65 second=66 amount=-2
)";

constexpr std::string_view xml_form = R"(<?xml version="1.0"?>
<font><info face="Tiny Caps" size="4"/><common lineHeight="3" base="2"/>
<pages><page id="1" file="second.png"/><page id="0" file="first page.png"/></pages>
<chars count="5"><!-- A comment. -->
<char id="32" x="0" y="0" width="0" height="0" xoffset="0" yoffset="0" xadvance="2" page="0"/>
<char id="46" x="2" y="0" width="1" height="1" xoffset="0" yoffset="1" xadvance="1" page="0"/>
<char id="65" x="0" y="0" width="2" height="2" xoffset="0" yoffset="0" xadvance="3" page="0"/>
<char id="66" x="1" y="0" width="1" height="2" xoffset="1" yoffset="1" xadvance="3" page="1"/>
<char id="128512" x="0" y="0" width="1" height="1" xoffset="-1" yoffset="2" xadvance="1" page="1"/></chars>
<kernings><kerning first="66" second="66" amount="1"/><kerning first="65" second="66" amount="-2"/></kernings></font>)";

std::string numbers(int bytes, const std::vector<int>& values) {
  std::string all;
  for (const int value : values) {
    for (int i = 0; i < bytes; ++i) all += static_cast<char>(value >> (8 * i));
  }
  return all;
}

std::string binary_form() {
  const auto block = [](char type, const std::string& data) {
    return type + numbers(4, {static_cast<int>(data.size())}) + data;
  };
  const auto letter = [](int id, const std::vector<int>& fields, int page) {
    return numbers(4, {id}) + numbers(2, fields) + numbers(1, {page, 15});
  };
  return "BMF\3" + block(1, numbers(2, {-4, 0, 0, 0, 0, 0, 0}) + "Tiny Caps\0"s) +
         block(2, numbers(2, {3, 2, 4, 2, 2}) + numbers(1, {0, 0, 4, 4, 4})) +
         block(3, "first page.png\0second.png\0"s) +
         block(4, letter(32, {0, 0, 0, 0, 0, 0, 2}, 0) + letter(46, {2, 0, 1, 1, 0, 1, 1}, 0) +
                      letter(65, {0, 0, 2, 2, 0, 0, 3}, 0) + letter(66, {1, 0, 1, 2, 1, 1, 3}, 1) +
                      letter(128512, {0, 0, 1, 1, -1, 2, 1}, 1)) +
         block(5, numbers(4, {66, 66}) + numbers(2, {1}) + numbers(4, {65, 66}) + numbers(2, {-2}));
}

std::string replaced(std::string_view text, std::string_view before, std::string_view after) {
  return std::string(text).replace(text.find(before), before.size(), after);
}

class BitmapFonts : public testing::Test, public Studio {
 protected:
  BitmapFonts() {
    write_png("fonts/first page.png", "RGWM BWMM");
    write_png("fonts/second.png", "GC MY");
    write("fonts/f.fnt", text_form);
  }

  static std::string scene(std::string_view keys, std::string_view size = "[9, 3]", std::string_view top = "") {
    return fmt::format(R"({{"size": {}, {} "nodes": [{{"type": "text", "font": "fonts/f.fnt", {}}}]}})", size, top,
                       keys);
  }
  std::string shown(std::string_view keys, std::string_view size = "[9, 3]", std::string_view top = "") const {
    return draw(scene(keys, size, top)).letters();
  }
  Vec2 box(std::string_view keys) const { return scene::inspect(load(scene(keys)), 0, {}).front().bounds.size(); }
  std::string failure_with(std::string_view font) const {
    write("fonts/f.fnt", font);
    return failure(scene(R"("text": "A")"));
  }
};

TEST_F(BitmapFonts, EveryFormPlacesKernsAndPagesAlike) {
  std::string from_windows = "\xEF\xBB\xBF";
  for (const char each : text_form) from_windows += each == '\n' ? "\r\n" : std::string{each};
  for (const std::string& form : {std::string(text_form), std::string(xml_form), binary_form(), from_windows}) {
    write("fonts/f.fnt", form);
    EXPECT_EQ(shown(R"("text": "ABB😀")"), "RG....... BWC...C.. ..Y...YG.");
    EXPECT_EQ(box(R"("text": "A B\nA")"), (Vec2{8, 6}));
  }
}

TEST_F(BitmapFonts, WrapAlignAndFitLikeOtherText) {
  EXPECT_EQ(shown(R"("text": "A A A", "width": 8)", "[8, 5]"), "RG...RG. BW...BW. ........ RG...... BW......");
  EXPECT_EQ(shown(R"("text": "A", "width": 9, "align": "right")"), "......RG. ......BW. .........");
  EXPECT_EQ(shown(R"("text": "A", "size": [8, 6], "align": "center", "valign": "center")"),
            "......... ..RG..... ..BW.....");
  EXPECT_EQ(shown(R"("text": "A A A", "width": 7, "max_lines": 1)"), "RG....... BW.WWW... .........");
  EXPECT_EQ(shown(R"("text": "AA", "letter_spacing": 2)"), "RG...RG.. BW...BW.. .........");
  EXPECT_EQ(box(R"("text": "A\nA", "line_height": 2)"), (Vec2{3, 16}));
  EXPECT_EQ(shown(R"("text": "AA", "size": [6, 3], "font_size": 12, "min_font_size": 2)"), shown(R"("text": "AA")"));
  EXPECT_EQ(shown(R"("text": "AB", "position": [2, 1.5])", "[4, 3]", R"("coordinates": "cocos",)"), "RG.. BWC. ..Y.");
}

TEST_F(BitmapFonts, ScaleWithoutSamplingANeighbour) {
  EXPECT_EQ(box(R"("text": "AB", "font_size": 10)"), (Vec2{10, 7.5}));
  EXPECT_EQ(shown(R"("text": "..", "font_size": 8)", "[5, 4]"), "..... ..... WWWW. WWWW.");
  EXPECT_EQ(shown(R"("text": "..", "font_size": 8, "color": "red")", "[5, 4]"), "..... ..... RRRR. RRRR.");
}

TEST_F(BitmapFonts, AreMultipliedByAColourOnlyIfItIsGiven) {
  EXPECT_EQ(shown(R"("text": "A", "color": "yellow")", "[2, 2]"), "RG KY");
  EXPECT_EQ(shown(R"("text": "A", "color": "yellow", "rotation": 90, "position": [2, 0])", "[2, 2]"), "KR YG");
  EXPECT_EQ(shown(R"("spans": [{"text": "."}, {"text": ".", "color": "blue"}, {"text": "."}])", "[3, 2]"), "... WBW");
  EXPECT_TRUE(draw(scene(R"("text": ".", "color": "#ff000080")")).has(0, 1, {128, 0, 0, 128}));
  const Drawing graded = draw(scene(R"("text": "....", "color":
      {"type": "linear", "from": [0, 0], "to": [4, 0], "stops": [[0, "black"], [1, "red"]]})"));
  EXPECT_TRUE(
      graded.matches([](int x, int y) { return y == 1 && x < 4 ? Levels{(x + 0.5) * 255 / 4, 0, 0, 255} : Levels{}; }));
}

TEST_F(BitmapFonts, TakeAlphaFromOneChannelOrFromGrey) {
  write("fonts/f.fnt", replaced(replaced(text_form, "pages=2", "packed=1"), R"(15 letter="=")", "2"));
  EXPECT_EQ(shown(R"("text": "A")", "[2, 2]"), ".W .W");
  write("fonts/f.fnt", replaced(text_form, "pages=2", "alphaChnl=0"));
  write_png("fonts/first page.png", "WKKK KWKK");
  EXPECT_EQ(shown(R"("text": "A")", "[2, 2]"), "W. .W");
}

TEST_F(BitmapFonts, KeepTheLastOfARepeatedLetter) {
  write("fonts/f.fnt", std::string(text_form) + "char id=65 x=0 y=0 width=1 height=2 xadvance=1 page=1");
  EXPECT_EQ(shown(R"("text": "A")", "[2, 2]"), "G. M.");
}

TEST_F(BitmapFonts, FallBackOnlyOnTheScenesFonts) {
  EXPECT_TRUE(mentions(failure(scene(R"("text": "A-")")), {"U+002D"}));
  const auto allowed = load(scene(R"("text": "AH")", "[9, 3]", R"("fonts": ["DejaVu Sans"],)"));
  // DejaVu Sans's H is 1,540 of 2,048 units wide.
  EXPECT_EQ(scene::inspect(allowed, 0, {}).front().bounds.size(), (Vec2{3 + 4 * 1540.0 / 2048, 3}));
  EXPECT_TRUE(allowed.warnings.empty());

  const Program program;
  const auto file = write("s.json", scene(R"("text": "-", "font_size": 100)", "[60, 75]", R"("background": "white",)"));
  EXPECT_EQ(program.run({"render", file.string(), "-o", "a.png", "--missing-glyphs", "warn"}).status, 0);
  EXPECT_TRUE(std::ranges::any_of(program.picture("a.png").pixels(), [](auto pixel) { return pixel.red == 0; }));
}

TEST_F(BitmapFonts, AreNumberedByTheirCharset) {
  const auto shown_with = [&](std::string_view info, std::string_view text) {
    write("fonts/f.fnt", fmt::format(R"(info size=4 {}
common lineHeight=3 base=2
page id=0 file="first page.png"
char id=49 x=0 y=0 width=1 height=1 xadvance=1
char id=198 x=1 y=0 width=1 height=1 xadvance=1
kerning first=49 second=198 amount=1
)",
                                     info));
    return shown(fmt::format(R"("text": "{}")", text), "[3, 1]");
  };
  EXPECT_EQ(shown_with(R"(charset="RUSSIAN" unicode=0)", "1Ж"), "R.G");
  EXPECT_TRUE(mentions(failure(scene(R"("text": "Æ")")), {"U+00C6"}));
  EXPECT_EQ(shown_with(R"(charset="EASTEUROPE" unicode=0)", "1C\u0301"), "R.G");
  EXPECT_EQ(shown_with(R"(charset="iso-8859-7")", "1Ζ"), "R.G");
  for (const std::string_view info :
       {R"(charset="RUSSIAN" unicode=1)", R"(charset="" unicode=0)", R"(charset="UTF-8")"})
    EXPECT_EQ(shown_with(info, "1Æ"), "R.G");

  std::string binary = replaced(binary_form(), numbers(4, {128512}), numbers(4, {198}));
  binary[12] = static_cast<char>(204);
  write("fonts/f.fnt", binary);
  EXPECT_EQ(shown(R"("text": "ABBЖ")"), "RG....... BWC...C.. ..Y...YG.");
}

TEST_F(BitmapFonts, OfOneFamilyAreChosenByWeight) {
  write("fonts/bold.fnt", replaced(replaced(text_form, "size=-4", "size=4 bold=1"), "xadvance=2", "xadvance=7"));
  const auto bold = load(R"({"size": [9, 3], "fonts": ["fonts/f.fnt", "fonts/bold.fnt"],
      "nodes": [{"type": "text", "text": " ", "weight": 700}]})");
  EXPECT_EQ(scene::inspect(bold, 0, {}).front().bounds.width(), 7);
  EXPECT_TRUE(bold.warnings.empty());
}

TEST_F(BitmapFonts, NameTheFileAndTheCauseOfAFault) {
  const auto with = [&](std::string_view before, std::string_view after) {
    return failure_with(replaced(text_form, before, after));
  };
  EXPECT_TRUE(mentions(with("x=1 y=0", "x=2 y=0"), {"f.fnt", "U+0042", "outside", "second.png", "2 x 2"}));
  EXPECT_TRUE(mentions(with("x=1 y=0", "x=-1 y=0"), {"f.fnt:9", "U+0042", "negative"}));
  EXPECT_TRUE(mentions(with("x=1 y=0", "x=one y=0"), {"f.fnt:9", R"("x" must be a number, not "one")"}));
  EXPECT_TRUE(mentions(with("page id=1", "page id=2"), {"f.fnt", "page 1, which the font does not list"}));
  EXPECT_TRUE(mentions(with("second.png", "third.png"), {"f.fnt", "third.png", "missing"}));
  EXPECT_EQ(with("second.png", R"(C:\art\second.png)"), "no error");
  EXPECT_TRUE(mentions(failure_with("Dear reader"), {"f.fnt", "not a BMFont file"}));
  EXPECT_TRUE(mentions(failure_with("BMF\2"), {"f.fnt", "version 2"}));
  const std::string binary = binary_form();
  for (const std::string_view cut :
       {text_form.substr(0, text_form.find("xadvance=3")), text_form.substr(0, text_form.find(" page=1")),
        text_form.substr(0, text_form.find("ar id=66")), text_form.substr(0, text_form.rfind("ing ")),
        xml_form.substr(0, 400), std::string_view(binary).substr(0, binary.size() - 1)}) {
    EXPECT_TRUE(mentions(failure_with(cut), {"f.fnt", "cut off"})) << cut;
  }
  EXPECT_EQ(with("chars count=5", "chars count=9"), "no error");
}

TEST_F(BitmapFonts, WarnOfWhatTheyCannotDraw) {
  const auto warnings = [&](std::string_view keys) {
    const Outcome outcome = Program().run({"check", write("s.json", scene(keys)).string()});
    EXPECT_EQ(outcome.status, 0);
    return outcome.err;
  };
  EXPECT_EQ(warnings(R"("text": "A")"), "");
  EXPECT_TRUE(mentions(warnings(R"("text": "A", "stroke": {"color": "red"})"), {"takes no \"stroke\""}));
  EXPECT_TRUE(mentions(warnings(R"("text": "A", "weight": 700, "italic": true)"), {"thickened", "slanted"}));
  EXPECT_TRUE(mentions(warnings(R"("text": "AA\u00adAA", "width": 9)"), {"U+002D", "end a line"}));
  write("fonts/f.fnt", replaced(replaced(text_form, R"(charset="")", "charset=Martian"), "128512", "200"));
  EXPECT_TRUE(mentions(warnings(R"("text": "A")"), {"f.fnt", "Martian"}));
  write("fonts/f.fnt", text_form.substr(0, text_form.find("char id=66")));
  EXPECT_TRUE(mentions(warnings(R"("text": "A")"), {"f.fnt", "may be cut off", "3 of 5"}));
}

}  // namespace
}  // namespace offstage::test

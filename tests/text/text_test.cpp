#include <gtest/gtest.h>

#include <thread>

#include "scene/evaluate/inspect.hpp"
#include "support/program.hpp"
#include "support/studio.hpp"
#include "text/font/font_file.hpp"
#include "text/segments.hpp"
#include "text/typesetter.hpp"

// The expected lengths are from DejaVu Sans's own tables, in its 2,048 units to the em.
namespace offstage::test {
namespace {

constexpr double em = 2048;
constexpr double ascent = 1901;
constexpr double line = 1901 + 483;
constexpr double h_advance = 1540;
constexpr double h_bearing = 201;
constexpr double h_area = 2 * 202 * 1493 + 734 * 170;
constexpr double space = 651;

constexpr std::string_view dejavu = DEJAVU_FOLDER "/DejaVuSans.ttf";
constexpr std::string_view with_emoji = R"("fonts": ["/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf"],)";
constexpr std::string_view with_japanese = R"("fonts": ["/usr/share/fonts/truetype/vlgothic/VL-Gothic-Regular.ttf"],)";

std::string scene_of(std::string_view keys, std::string_view top = "") {
  return fmt::format(R"({{"size": [400, 200], {} "nodes": [{{"type": "text", "id": "t", {}}}]}})", top, keys);
}

Rect ink_of(const Drawing& drawing) {
  Rect ink;
  for (int y = 0; y < drawing.size.height; ++y) {
    for (int x = 0; x < drawing.size.width; ++x) {
      if (drawing.at(x, y)[3] > 127) ink = hull(ink, PixelRect{x, y, 1, 1}.rect());
    }
  }
  return ink;
}

class TextTest : public testing::Test {
 protected:
  Drawing draw(std::string_view keys, std::string_view top = "") const { return studio.draw(scene_of(keys, top)); }
  Vec2 box(std::string_view keys, std::string_view top = "", std::int64_t frame = 0) const {
    return scene::inspect(studio.load(scene_of(keys, top)), frame, {}).front().bounds.size();
  }
  /// At a font size that makes a pixel of each of the font's units.
  Vec2 units(std::string_view keys, std::string_view top = "") const {
    return box(fmt::format(R"("font_size": 2048, {})", keys), top);
  }
  testing::AssertionResult same(std::string_view a, std::string_view b, std::string_view top = "") const {
    const Drawing first = draw(fmt::format(R"("font_size": 32, {})", a), top);
    if (first.area() == 0) return testing::AssertionFailure() << "nothing is drawn";
    return first.matches(draw(fmt::format(R"("font_size": 32, {})", b), top), 1);
  }
  std::string failure(std::string_view keys, std::string_view top = "") const {
    return studio.failure(scene_of(keys, top));
  }

  Studio studio;
};

TEST_F(TextTest, LettersHaveTheFontsOwnMeasures) {
  EXPECT_EQ(units(R"("text": "H H")"), (Vec2{2 * h_advance + space, line}));
  EXPECT_EQ(units(R"("text": "H\r\n\nHH")"), (Vec2{2 * h_advance, 3 * line}));
  EXPECT_EQ(units(R"("text": "")"), (Vec2{0, line}));
  EXPECT_EQ(units(R"("text": "\tH")").x, 4 * space + h_advance);
  EXPECT_EQ(units(R"("text": "H", "weight": "bold")").x, 1714);
  EXPECT_EQ(units(R"("text": "HHH", "letter_spacing": 10)").x, 3 * h_advance + 20);
  EXPECT_EQ(units(R"("text": "H\nH", "line_height": 1.5)").y, 3 * em);
  EXPECT_LT(units(R"("text": "AV")").x, units(R"("text": "A")").x + units(R"("text": "V")").x);

  const Drawing drawn = draw(R"("text": "H", "font_size": 128)");
  EXPECT_NEAR(drawn.area(), h_area / 256, 2);
  EXPECT_EQ(ink_of(drawn), (Rect{13, 25, 84, 119}));
  EXPECT_TRUE(drawn.has(12, 50, {0, 0, 0, 255 * (13 - h_bearing / 16)}));
  // The baseline goes to the nearest quarter of a pixel.
  EXPECT_TRUE(drawn.has(15, 118, {0, 0, 0, 255 * (std::round(ascent / 4) / 4 - 118)}));
  EXPECT_TRUE(drawn.matches(draw(R"("text": "H", "font_size": 2, "scale": 64)"), 1));
}

TEST_F(TextTest, LinesWrapBetweenWordsAndInsideOneThatIsTooWide) {
  EXPECT_EQ(units(R"("text": "H H H", "width": 3731)"), (Vec2{3731, 2 * line}));
  EXPECT_EQ(units(R"("text": "H H H", "width": 3730)").y, 3 * line);
  EXPECT_EQ(units(R"("text": "HH", "width": 0)").y, 2 * line);
  EXPECT_EQ(box(R"("text": "H", "width": "50%")").x, 200);
  EXPECT_TRUE(same(R"("text": "H HHHHH", "width": 75)", R"("text": "H\nHHH\nHH")"));
  EXPECT_TRUE(
      same(R"("text": "HH   HH", "width": 75, "align": "end")", R"("text": "HH\nHH", "width": 75, "align": "end")"));
  EXPECT_TRUE(same(R"("text": "H H\u00a0H", "width": 70)", R"("text": "H\nH H")"));
  EXPECT_TRUE(same(R"("text": "H\u00adH\u00adHH", "width": 75)", R"("text": "HH-\nHH")"));
  // A full stop may not start a line.
  EXPECT_TRUE(same(R"("text": "猫である。名", "width": 130)", R"("text": "猫であ\nる。名")", with_japanese));
}

TEST_F(TextTest, LinesAreAlignedInTheBox) {
  const auto at = [](double x, double y) { return fmt::format(R"("text": "H", "position": [{}, {}])", x, y); };
  const Vec2 spare = Vec2{200, 100} - Vec2{h_advance, line} * (32 / em);
  EXPECT_TRUE(
      same(R"("text": "H", "size": [200, 100], "align": "center", "valign": "center")", at(spare.x / 2, spare.y / 2)));
  EXPECT_TRUE(same(R"("text": "H", "size": ["50%", "50%"], "align": "end", "valign": "bottom")", at(spare.x, spare.y)));
  EXPECT_TRUE(same(R"("text": "H", "width": 200, "direction": "rtl")", at(spare.x, 0)));
  EXPECT_TRUE(same(R"("text": "H", "width": 200, "direction": "rtl", "align": "left")", at(0, 0)));
  EXPECT_TRUE(same(R"("text": "H", "line_height": 2)", at(0, (2 * em - line) / 2 * 32 / em)));
}

TEST_F(TextTest, ItShrinksAndThenEndsWithAnEllipsis) {
  // Four of H are 3.008 ems wide, so 33 is the largest quarter at which they fit in 100.
  EXPECT_TRUE(draw(R"("text": "HHHH", "font_size": 80, "min_font_size": 8, "size": [100, 200])")
                  .matches(draw(R"("text": "HHHH", "font_size": 33)"), 1));
  EXPECT_TRUE(draw(R"("text": "HH HH HH", "font_size": 80, "min_font_size": 32, "width": 100, "max_lines": 1)")
                  .matches(draw(R"("text": "HH…", "font_size": 32)"), 1));
  EXPECT_TRUE(same(R"("text": "H\nH\nH", "max_lines": 2)", R"("text": "H\nH…")"));
  EXPECT_TRUE(same(R"("text": "H\n", "max_lines": 1)", R"("text": "H")"));
  EXPECT_TRUE(same(R"("text": "אב\nגד", "max_lines": 1)", R"("text": "אב…")"));

  EXPECT_TRUE(studio.load(scene_of(R"("text": "H H", "size": [20, 40])")).warnings.empty());
  const scene::Scene crowded = studio.load(scene_of(R"("text": "H H", "size": [20, 30])"));
  ASSERT_EQ(crowded.warnings.size(), 1);
  EXPECT_TRUE(mentions(crowded.warnings[0].text(), {R"("t" overflows)", "13 x 38", "20 x 30"}));

  const scene::Scene later = studio.load(R"({"size": [9, 9], "fps": 1, "duration": 4, "nodes": [{"type": "text",
      "text": "H", "size": [40, 30], "font_size": {"keys": [{"time": 0, "value": 10}, {"time": 3, "value": 40}]}}]})");
  ASSERT_EQ(later.warnings.size(), 1);
  EXPECT_TRUE(mentions(later.warnings[0].text(), {"in frame 2", "overflows"}));
}

TEST_F(TextTest, RightToLeftScriptsAreOrderedAndJoined) {
  // U+202D shows what follows from left to right, as it is stored.
  EXPECT_TRUE(same(R"("text": "אב 12 (גד)!")", R"("text": "\u202d!(דג) 12 בא")"));
  EXPECT_TRUE(same(R"("text": "אב ab", "direction": "ltr")", R"("text": "\u202dבא ab")"));
  EXPECT_TRUE(same(R"("text": "אב\n12", "width": 300)", R"("text": "אב\n12", "width": 300, "align": "right")"));
  // Beh in its first, middle and last forms.
  constexpr std::string_view joined = R"("text": "\ufe91\ufe92\ufe90")";
  EXPECT_TRUE(same(R"("text": "ببب")", joined));
  EXPECT_TRUE(same(R"("text": "ببب", "letter_spacing": 5)", joined));
  EXPECT_EQ(units(R"("spans": [{"text": "ب"}, {"text": "بب", "lang": "ar"}])"), units(joined));
  EXPECT_FALSE(same(R"("text": "б", "lang": "sr")", R"("text": "б")"));
}

TEST_F(TextTest, SpansShareABaselineAndKeepTheirKerning) {
  EXPECT_TRUE(same(R"("spans": [{"text": "A"}, {"text": "V"}])", R"("text": "AV")"));
  const Drawing drawn = draw(R"("font_size": 64, "color": "red",
      "spans": [{"text": "H"}, {"text": "H", "font_size": 128, "color": "blue"}])");
  EXPECT_NEAR(drawn.area(), h_area / 1024 + h_area / 256, 3);
  EXPECT_TRUE(drawn.has(9, 117, {255, 0, 0, 255}));
  EXPECT_TRUE(drawn.has(65, 117, {0, 0, 255, 255}));
  EXPECT_EQ(ink_of(drawn).bottom, 119);
}

TEST_F(TextTest, TheStrokeLiesUnderTheFillAndAGradientIsInLocalSpace) {
  const Drawing stroked =
      draw(R"("text": "H", "font_size": 128, "color": "red", "stroke": {"color": "blue", "width": 8})");
  EXPECT_TRUE(stroked.has(13, 50, {255, 0, 0, 255}));
  EXPECT_TRUE(stroked.has(9, 50, {0, 0, 255, 255}));

  constexpr std::string_view graded = R"("text": "L", "font_size": 128, "size": [400, 200], "color":
      {"type": "linear", "from": [0, 0], "to": [0, 200], "stops": [[0, "black"], [1, "red"]]})";
  const Drawing down = draw(graded);
  const Drawing up = draw(fmt::format(R"({}, "position": [200, 100])", graded), R"("coordinates": "cocos",)");
  EXPECT_EQ(ink_of(up), ink_of(down));
  EXPECT_TRUE(down.has(50, 115, {255 * 115.5 / 200, 0, 0, 255}));
  EXPECT_TRUE(up.has(50, 115, {255 * 84.5 / 200, 0, 0, 255}));
}

TEST_F(TextTest, NumbersAreAnimated) {
  constexpr std::string_view keys = R"("text": "H",
      "font_size": {"keys": [{"time": 0, "value": 0}, {"time": 1, "value": 2048}]},
      "weight": {"keys": [{"time": 0, "value": 100}, {"time": 1, "value": 700}]})";
  EXPECT_EQ(box(keys).x, 0);
  EXPECT_EQ(box(keys, "", 30).x, h_advance / 2);
  EXPECT_EQ(box(keys, "", 60).x, 1714);
}

TEST_F(TextTest, ALayoutGivesItsWidth) {
  const auto boxes = scene::inspect(studio.load(R"({"size": [99, 99], "nodes": [
      {"type": "group", "size": [4000, 0], "layout": {"direction": "column"}, "children": [
        {"type": "text", "text": "H H H", "font_size": 2048}, {"type": "text", "text": "H", "font_size": 2048}]}]})"),
                                    0, {});
  EXPECT_EQ(boxes[1].bounds, (Rect{0, 0, 2 * h_advance + space, 2 * line}));
  EXPECT_EQ(boxes[2].bounds.top, 2 * line);
}

TEST_F(TextTest, EmojiSequencesAreOneColourGlyphAndDigitsStayText) {
  const Vec2 one = units(R"("text": "😀")", with_emoji);
  for (const std::string_view sequence : {R"(👩\u200d🚀)", "👍🏽", "🇯🇵", R"(1\ufe0f\u20e3)", R"(❤\ufe0f)", "⭐"}) {
    EXPECT_EQ(units(fmt::format(R"("text": "{}", "letter_spacing": 9, "width": 1)", sequence), with_emoji).y, line);
    EXPECT_EQ(units(fmt::format(R"("text": "{}")", sequence), with_emoji), one) << sequence;
  }
  EXPECT_TRUE(draw(R"("text": "#1 © ❤\ufe0e")", with_emoji).matches(draw(R"("text": "#1 © ❤")")));
  const Levels sun = draw(R"("text": "🇯🇵", "font_size": 100)", with_emoji).at(62, 58);
  EXPECT_TRUE(sun[0] > 150 && sun[1] < 60 && sun[3] == 255);
  const Drawing upright = draw(R"("text": "👍", "font_size": 100, "size": [400, 200], "anchor": [0, 0])",
                               fmt::format(R"({} "coordinates": "cocos",)", with_emoji));
  EXPECT_TRUE(upright.matches(draw(R"("text": "👍", "font_size": 100)", with_emoji), 1));
}

std::string words(std::initializer_list<std::size_t> numbers) {
  std::string bytes;
  for (const std::size_t number : numbers) bytes += {static_cast<char>(number >> 8U), static_cast<char>(number)};
  return bytes;
}

/// DejaVu Sans with colour tables in place of its first two, which it does not need. A smiley is a red H.
std::string layered_font(std::size_t base_glyphs) {
  std::string file(as_text(read_file(dejavu)));
  const auto face = text::read_built_in_fonts().front()->face({});
  const auto glyph = [&](std::u32string_view one) { return face->shape({one, 0, 1}).front().id; };
  const std::array<std::pair<std::string, std::string>, 2> tables{
      {{"COLR", words({1 - base_glyphs, base_glyphs, 0, 14, 0, 20, 1, glyph(U"😀"), 0, 1, glyph(U"H"), 0})},
       {"CPAL", words({0, 1, 1, 1, 0, 14, 0, 0x0000, 0xFFFF})}}};
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const auto& [tag, table] = tables[i];
    file.replace(12 + 16 * i, 16, tag + words({0, 0, file.size() >> 16U, file.size(), 0, table.size()}));
    file += table;
  }
  return file;
}

TEST_F(TextTest, LayeredGlyphsTakeThePalettesColours) {
  studio.write("layers.ttf", layered_font(1));
  EXPECT_TRUE(same(R"("text": "😀", "font": "layers.ttf")", R"("text": "H", "color": "red")"));
  studio.write("later.ttf", layered_font(0));
  EXPECT_TRUE(mentions(failure(R"("text": "😀", "font": "later.ttf")"), {"later.ttf", "COLR version 1"}));
}

TEST_F(TextTest, FontsAreFoundByFileOrFamilyAndRecorded) {
  studio.write("fonts/own.ttf", as_text(read_file(dejavu)));
  const scene::Scene scene = studio.load(scene_of(R"("text": "H", "font": "fonts/own.ttf")"));
  ASSERT_EQ(scene.files.size(), 1);
  EXPECT_EQ(scene.files[0].path.filename(), "own.ttf");
  EXPECT_TRUE(studio.load(scene_of(R"("text": "H", "font": "dejavu sans")")).files.empty());
  const scene::Scene installed = studio.load(scene_of(R"("text": "H", "font": "DejaVu Serif", "weight": 800)"));
  ASSERT_EQ(installed.files.size(), 1);
  EXPECT_EQ(installed.files[0].path.filename(), "DejaVuSerif-Bold.ttf");
  EXPECT_EQ(units(R"("text": "H漢", "font": "DejaVu Sans")", with_japanese).x, h_advance + em);
  EXPECT_EQ(units(R"("text": "H")", with_japanese).x, em / 2);

  // A made-up bold moves the outline out by a 48th of an em, and a made-up italic keeps the area.
  constexpr double perimeter = 4 * 1493 + 4 * 202 + 2 * 734 - 2 * 170;
  constexpr double by = em / 48;
  constexpr std::string_view own = R"("text": "H", "font": "fonts/own.ttf", "font_size": 128)";
  EXPECT_EQ(box(fmt::format(R"({}, "weight": 700)", own)).x, h_advance / 16);
  EXPECT_NEAR(draw(fmt::format(R"({}, "weight": 700)", own)).area(), (h_area + perimeter * by + 4 * by * by) / 256, 3);
  const Drawing slanted = draw(fmt::format(R"({}, "italic": true)", own));
  EXPECT_NEAR(slanted.area(), h_area / 256, 3);
  EXPECT_EQ(ink_of(slanted).right, 102);
}

TEST_F(TextTest, MistakesAreNamed) {
  EXPECT_TRUE(mentions(failure(R"("text": "a漢漢")"), {"/nodes/0/text", R"("漢" (U+6F22) for the text "t")"}));
  EXPECT_TRUE(mentions(failure(R"("spans": [{"text": "a"}, {"text": "b\u0000"}])"), {"/spans/1/text", "U+0000"}));
  EXPECT_EQ(failure(R"("text": "\ufeffa\u200b\u2066b\u2069\u3000")"), "no error");
  EXPECT_TRUE(mentions(failure(R"("text": "a", "font": "DejaVu Snas")"), {"/nodes/0/font", R"(mean "DejaVu Sans")"}));
  EXPECT_TRUE(mentions(failure(R"("text": "a")", R"("fonts": ["gone.otf"],)"), {"/fonts/0", "gone.otf"}));
  studio.write("cut.ttf", as_text(read_file(dejavu)).substr(0, 100'000));
  EXPECT_TRUE(mentions(failure(R"("text": "a", "font": "cut.ttf")"), {"cut.ttf", "cut off"}));
  EXPECT_TRUE(mentions(failure(R"("text": "a", "font": "./scene.json")"), {"not a BMFont"}));
  EXPECT_TRUE(mentions(failure(R"("font_size": 10001, "width": 1, "size": [1, 1], "max_lines": 1.5, "weight": "blod")"),
                       {R"("text" or "spans")", "limit", "not both", "whole number", R"("bold")"}));
  std::string marks;
  for (int i = 0; i < 1000; ++i) marks += R"(\u0301)";
  EXPECT_TRUE(mentions(failure(fmt::format(R"("text": "a{}")", marks)), {R"("t")", "1001", "limit"}));
  EXPECT_TRUE(mentions(failure(R"("text": "a", "min_font_size": 20)"), {"20 is more", "16"}));
  EXPECT_TRUE(mentions(failure(fmt::format(R"("text": "{}")", std::string(1'000'001, 'a'))), {"1000001", "limit"}));
}

TEST(TextCommand, TheMachineChangesNothingAndAMissingGlyphCanBeABox) {
  const Program program;
  program.write("s.json", scene_of(R"("text": "fi б אב 漢", "width": 40)"));
  program.write("fonts.conf", "not a configuration");
  const Outcome warned = program.run({"render", "s.json", "-o", "a.png", "--missing-glyphs", "warn"});
  EXPECT_EQ(warned.status, 0);
  EXPECT_TRUE(mentions(warned.err, {"warning", "U+6F22"}));
  const RunOptions elsewhere{{{"LC_ALL", "sr_RS.UTF-8"},
                              {"LANGUAGE", "sr"},
                              {"PANGO_LANGUAGE", "sr"},
                              {"HOME", program / "gone"},
                              {"FONTCONFIG_FILE", program / "fonts.conf"}}};
  EXPECT_EQ(program.run({"render", "s.json", "-o", "b.png", "--missing-glyphs", "warn"}, elsewhere).err, warned.err);
  EXPECT_TRUE(program.read("a.png") == program.read("b.png"));
}

TEST(TextCommand, TheGuidesSceneLoads) {
  const Program program;
  const std::string page = program.read(project_folder() / "docs/text.md");
  const std::size_t at = page.find("```json\n") + 8;
  program.write("s.json", page.substr(at, page.find("```", at) - at));
  EXPECT_EQ(program.run({"check", "s.json"}).err, "");
}

TEST(Levels, IsolatesStayWithinWhatFriBidiCanResolve) {
  constexpr char32_t isolate = 0x2066;
  constexpr char32_t end_isolate = 0x2069;
  const auto levels = [](const std::u32string& characters) {
    return text::find_levels(characters, text::Direction::rtl, false).of_characters;
  };
  const std::u32string deep = std::u32string(200, isolate) + U"a" + std::u32string(199, end_isolate) + U"b";
  EXPECT_EQ(levels(deep)[200], 122);
  EXPECT_EQ(levels(deep).back(), 2);
  EXPECT_EQ(levels({isolate, 'a', 0x1C, 'b', end_isolate})[3], 2);
  EXPECT_TRUE(test::mentions(test::failure_of([&] { levels(std::u32string(4'097, isolate)); }), {"4097", "limit"}));
}

TEST(Typesetter, KeepsWhatIsInUseWithinItsBudgetOnAnyThread) {
  text::Typesetter typesetter(100'000);
  const auto faces =
      std::make_shared<const text::FaceList>(text::FontStack{{typesetter.built_in_fonts()}}, text::Look{});
  const auto set = [&](const std::string& string) { return typesetter.set({{{string, faces, em}}}, {}); };
  const auto kept = set("kept");
  const std::weak_ptr<const text::Block> dropped = set("dropped");
  for (int i = 0; i < 200; ++i) {
    set(std::to_string(i));
    EXPECT_EQ(set("kept"), kept);
  }
  EXPECT_TRUE(dropped.expired());

  const auto work = [&] {
    for (int count = 1; count < 200; ++count) EXPECT_EQ(set(std::string(count, 'H'))->size.x, count * h_advance);
  };
  const std::jthread other(work);
  work();
}

}  // namespace
}  // namespace offstage::test

#include <gtest/gtest.h>

#include "made_font.hpp"
#include "scene/evaluate/inspect.hpp"
#include "scene/scene.hpp"
#include "support/program.hpp"
#include "support/studio.hpp"

// Each made font has advances of its own, so a width tells which one was chosen.
namespace offstage::test {
namespace {

constexpr std::string_view emoji_font = R"("Noto Color Emoji")";

class FontChoice : public testing::Test, public Studio {
 protected:
  /// Adds a font to the scene's `fonts`.
  void list(const MadeFont& font) {
    const std::string name = fmt::format("{}.ttf", ++files_);
    write(name, font.file());
    list(fmt::format(R"("{}")", name));
  }
  void list(std::string_view entry) { fonts += fmt::format("{}{}", fonts.empty() ? "" : ", ", entry); }

  std::string scene(std::string_view keys) const {
    return fmt::format(R"({{"size": [200, 120], "fonts": [{}], "nodes": [{{"type": "text", {}}}]}})", fonts, keys);
  }
  double pixels(std::string_view keys) const { return scene::inspect(load(scene(keys)), 0, {}).front().bounds.width(); }
  /// In the made fonts' units.
  int advance(std::string_view text, std::string_view keys = R"("weight": 400)") const {
    return static_cast<int>(std::lround(pixels(fmt::format(R"("text": "{}", "font_size": 1000, {})", text, keys))));
  }
  std::string warnings(std::string_view keys) const {
    std::string all;
    for (const Diagnostic& warning : load(scene(keys)).warnings) all += warning.text();
    return all;
  }
  Drawing drawn(std::string_view text) const {
    return draw(scene(fmt::format(R"("text": "{}", "font_size": 40)", text)));
  }

  std::string fonts;

 private:
  int files_ = 0;
};

MadeFont member(std::string family, int weight_class, int advance) {
  return {.family = std::move(family), .weight_class = weight_class, .glyphs = {{'a', {advance}}}};
}

TEST_F(FontChoice, WeightIsTheClassInOS2WhateverStatSays) {
  for (const int weight : {300, 400, 700}) {
    MadeFont font = member("Made", weight, weight);
    font.tables["STAT"] =
        font_words({1, 1, 8, 1, 0, 20, 1, 0, 28, 2}) + "wght" + font_words({256, 0, 2, 1, 0, 0, 256, 1, 0});
    list(font);
  }
  for (const auto& [asked, given] : {std::pair{100, 300}, {399, 300}, {400, 400}, {500, 400}, {501, 700}, {900, 700}})
    EXPECT_EQ(advance("a", fmt::format(R"("weight": {})", asked)), given);
  EXPECT_NEAR(draw(scene(R"("text": "a", "font_size": 100, "weight": 700)")).area(), 30 * 50, 0.1);
}

TEST_F(FontChoice, AWeightInTheFamilysNameNeitherSplitsItNorIsLost) {
  list(member("Made Thin", 250, 100));
  list(member("Made ExtraLight", 250, 200));
  list(member("Made", 400, 400));
  list(member("Made Semi Bold", 600, 600));
  for (const int weight : {100, 200, 400, 600})
    EXPECT_EQ(advance("a", fmt::format(R"("font": "Made", "weight": {})", weight)), weight);
  EXPECT_EQ(advance("a", R"("weight": 600)"), 600);
  EXPECT_EQ(advance("a", R"("font": "Made Thin")"), 100);
}

TEST_F(FontChoice, TheNormalWidthComesFirstAndThenANarrowerOne) {
  for (const int width_class : {6, 2, 5}) {
    MadeFont font = member("Made", 400, 100 * width_class);
    font.width_class = width_class;
    list(font);
    EXPECT_EQ(advance("a"), 100 * width_class);
  }
}

TEST_F(FontChoice, AxesAreSetAsCssSetsThem) {
  list(MadeFont{.family = "Made Condensed Thin",
                .weight_class = 100,
                .width_class = 3,
                .axes = {{"wght", 100, 100, 900, 80}, {"wdth", 75, 75, 125, 200}, {"slnt", -28, 0, 0, 6}}});
  EXPECT_EQ(advance("a", R"("font": "Made")"), 500 + 30 + 100);
  EXPECT_EQ(advance("a", R"("weight": 700, "italic": true)"), 500 + 60 + 100 + 3);
}

TEST_F(FontChoice, OpticalSizeFollowsTheSizeThatIsDrawn) {
  list(MadeFont{.axes = {{"opsz", 10, 10, 50, -200}}});
  EXPECT_NEAR(pixels(R"("text": "a", "font_size": 10)"), 5, 1e-3);
  EXPECT_NEAR(pixels(R"("text": "a", "font_size": 30)"), 12, 1e-3);
  EXPECT_NEAR(pixels(R"("text": "a", "font_size": 100)"), 30, 1e-3);
  const Drawing shrunk = draw(scene(R"("text": "aaaa", "font_size": 100, "min_font_size": 5, "size": [48.01, 120])"));
  EXPECT_TRUE(shrunk.matches(draw(scene(R"("text": "aaaa", "font_size": 30)")), 1));
}

TEST_F(FontChoice, AnInstalledFamilyInFontsHasAllItsWeights) {
  write("fonts/a.ttf", member("Made", 300, 300).file());
  write("fonts/b.ttf", member("Made", 400, 400).file());
  const auto configuration =
      write("fonts.conf", fmt::format("<fontconfig><dir>{}</dir><cachedir>{}</cachedir></fontconfig>",
                                      (*this / "fonts").string(), (*this / "cache").string()));
  list(R"("Made")");
  const auto file = write("s.json", scene(R"("text": "a", "font_size": 1000, "weight": 300)"));
  const Outcome outcome =
      Program().run({"inspect", file.string(), "--json"}, {{{"FONTCONFIG_FILE", configuration.string()}}});
  EXPECT_EQ(json_at(outcome.json().find("nodes")->items()[0], "bounds"), "[0,0,300,1000]");
}

TEST_F(FontChoice, CanonicallyEqualStringsAreOneString) {
  list(MadeFont{.glyphs = {{'a', {}},
                           {U'\u00FC', {610}},
                           {U'\u1EC7', {620}},
                           {U'\u2126', {630}},
                           {U'\uD55C', {640}},
                           {'o', {650}},
                           {U'\u0301', {0, {{-300, 600, 100, 100}}}}}});
  const std::vector<std::pair<int, std::vector<std::string>>> spellings{
      {610, {"\u00FC", "u\u0308"}},
      {620, {"\u1EC7", "e\u0323\u0302", "e\u0302\u0323", "\u00EA\u0323"}},
      {630, {"\u2126", "\u03A9"}},
      {640, {"\uD55C", "\u1112\u1161\u11AB"}},
      {650, {"\u00F3", "o\u0301"}}};
  for (const auto& [width, equals] : spellings) {
    for (const std::string& text : equals) {
      EXPECT_EQ(advance(text), width) << text;
      EXPECT_EQ(warnings(fmt::format(R"("text": "{}")", text)), "");
      EXPECT_TRUE(drawn(text).matches(drawn(equals.front()))) << text;
    }
  }
}

TEST_F(FontChoice, SpacingGoesBetweenSyllables) {
  MadeFont font;
  for (const char32_t each : std::u32string_view(U"सतनेि्কষ্கட்")) font.glyphs[each] = {};
  list(font);
  const auto gaps = [&](std::string_view text) {
    return (advance(text, R"("letter_spacing": 10)") - advance(text)) / 10;
  };
  EXPECT_EQ(gaps("स्ते"), 0);
  EXPECT_EQ(gaps("नस्तेनि"), 2);
  EXPECT_EQ(gaps("स्\u200Dत"), 0);
  EXPECT_EQ(gaps("ক্ষ"), 0);
  EXPECT_EQ(gaps("ட்க"), 1);
  EXPECT_EQ(gaps("אָבג"), 2);
  EXPECT_EQ(scene::inspect(load(scene(R"("text": "स्ते", "width": 1)")), 0, {}).front().bounds.height(), 16);
}

TEST_F(FontChoice, AGlyphThatCannotBeDrawnIsMissing) {
  const MadeFont::Glyph blank{500, {}};
  const std::string svg = R"(<svg xmlns="http://www.w3.org/2000/svg"><g id="glyph2"/></svg>)";
  const std::map<std::string, std::string> in_svg{
      {"SVG ", font_words({0, 0, 10, 0, 0, 1, 2, 3, 0, 14, 0, static_cast<int>(svg.size())}) + svg}};
  // Only the first glyph has a layer of version 0.
  const std::map<std::string, std::string> in_colr{
      {"COLR", font_words({1, 1, 0, 34, 0, 40, 1}) + std::string(20, '\0') + font_words({1, 0, 1, 1, 0xFFFF})}};
  for (const auto& tables : {in_svg, in_colr, {}}) {
    fonts.clear();
    list(MadeFont{.glyphs = {{'a', {}}, {U'😀', blank}, {U'🚀', blank}}, .tables = tables});
    EXPECT_TRUE(mentions(failure(scene(R"("text": "🚀")")), {"U+1F680"}));
    EXPECT_TRUE(mentions(warnings(R"("text": "😀")"), {"U+1F600", "built-in"}));
    list(emoji_font);
    EXPECT_GT(drawn("🚀").area(), 500);
  }
}

TEST_F(FontChoice, BlankLettersSpellAnIcon) {
  // One lookup of "liga", which makes glyph 3 of 1 and 2.
  const std::string gsub = font_words({1, 0, 10, 30, 44, 1}) + "DFLT" + font_words({8, 4, 0, 0, 0xFFFF, 1, 0, 1}) +
                           "liga" + font_words({8, 0, 1, 0, 1, 4, 4, 0, 1, 8, 1, 8, 1, 14, 1, 1, 1, 1, 4, 3, 2, 2});
  list(MadeFont{.glyphs = {{'a', {500, {}}}, {'b', {500, {}}}, {U'\uE000', {700}}}, .tables = {{"GSUB", gsub}}});
  EXPECT_EQ(advance("ab"), 700);
  EXPECT_EQ(advance("ab", R"("letter_spacing": 5)"), 700);
  EXPECT_TRUE(mentions(failure(scene(R"("text": "ba")")), {"U+0062"}));
}

TEST_F(FontChoice, ASymbolIsAnEmojiOnlyByDefaultOrOnRequest) {
  list(MadeFont{
      .glyphs = {
          {U'✔', {610}}, {U'❤', {610}}, {U'🅰', {610}}, {U'🌡', {610}}, {U'☝', {610}}, {U'🈂', {610}}, {U'⭐', {610}}}});
  fonts = fmt::format("{}, {}", emoji_font, fonts);
  const int emoji = advance("😀");
  for (const std::string symbol : {"✔", "❤", "🅰", "🌡", "☝", "🈂"}) {
    EXPECT_EQ(advance(symbol), 610) << symbol;
    EXPECT_EQ(advance(symbol + "\uFE0F"), emoji) << symbol;
  }
  for (const std::string sequence : {"⭐", "☝🏽", "❤\u200D🔥", "🏖"}) EXPECT_EQ(advance(sequence), emoji) << sequence;
  EXPECT_EQ(advance("⭐\uFE0E"), 610);
}

TEST_F(FontChoice, TheBuiltInFontStandsInOnlyWithAWarning) {
  list(emoji_font);
  EXPECT_EQ(warnings(R"("text": "a Ł 😀 ✔")"), "");
  list(MadeFont{.family = "Script", .glyphs = {{' ', {500, {}}}, {U'न', {}}}});
  EXPECT_EQ(warnings(R"("text": "a b")"), "");
  EXPECT_TRUE(mentions(warnings(R"("text": "नb")"), {"/nodes/0/text", "U+0062"}));
  EXPECT_TRUE(mentions(warnings(R"("text": "b", "font": "Script")"), {"U+0062"}));

  fonts.clear();
  list(MadeFont{.glyphs = {{' ', {250, {}}}, {'.', {100}}, {'a', {}}}});
  EXPECT_EQ(warnings(R"("text": "a a\u00a0a\u202fa")"), "");
  EXPECT_EQ(advance(R"(a\na)", R"("max_lines": 1)"), 500 + 3 * 100);
  EXPECT_TRUE(
      mentions(warnings(R"("spans": [{"text": "a"}, {"text": "Ła"}])"), {"/spans/1/text", "U+0141", "DejaVu Sans"}));
  EXPECT_TRUE(mentions(warnings(R"("text": "Ж")"), {"U+0416"}));
  EXPECT_EQ(warnings(R"("text": "Ж", "font": "DejaVu Sans")"), "");
  list(R"("DejaVu Sans")");
  EXPECT_EQ(warnings(R"("text": "Ła")"), "");
}

TEST_F(FontChoice, AStrokeFollowsOnlyTheBorderOfTheInk) {
  // A cross of two bars, and a bar that reaches into the next glyph.
  list(MadeFont{
      .glyphs = {{'a', {900, {{100, 400, 600, 200}, {300, 200, 200, 600}}}}, {'b', {500, {{100, 400, 600, 200}}}}}});
  const auto stroked = [&](std::string_view text) {
    return draw(scene(fmt::format(R"("text": "{}", "font_size": 100, "color": "transparent",
        "stroke": {{"color": "red", "width": 2}})",
                                  text)));
  };
  EXPECT_NEAR(stroked("a").area(), 2 * 4 * 60, 0.5);
  EXPECT_NEAR(stroked("bb").area(), 2 * 2 * (110 + 20), 0.5);
}

}  // namespace
}  // namespace offstage::test

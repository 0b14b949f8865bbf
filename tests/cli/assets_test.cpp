#include <gtest/gtest.h>

#include <algorithm>

#include "base/error.hpp"
#include "support/program.hpp"

namespace offstage::test {
namespace {

using Names = std::vector<std::string>;
using image::Rgba8;

constexpr Rgba8 red{255, 0, 0, 255};
constexpr Rgba8 blue{0, 0, 255, 255};

class GameFiles : public testing::Test, public Program {
 protected:
  /// art/page.png is 4 x 2: two columns of red, one of blue and one of half-opaque green.
  GameFiles() {
    write("page.json", R"({"size": [4, 2], "nodes": [{"type": "rect", "size": [2, 2], "fill": "red"},
      {"type": "rect", "size": [1, 2], "position": [2, 0], "fill": "blue"},
      {"type": "rect", "size": [1, 2], "position": [3, 0], "fill": "#00ff0080"}]})");
    run({"render", "page.json", "-o", "art/page.png"});
  }

  /// Each frame is a pixel of the page's top row, from the left and round again.
  void atlas(const std::string& path, const Names& names) const {
    std::string frames;
    for (int index = 0; const std::string& name : names) {
      frames += fmt::format(R"("{}": {{"frame": {{"x": {}, "y": 0, "w": 1, "h": 1}}}},)", name, index++ % 4);
    }
    write(path, R"({"meta": {"image": "page.png"}, "frames": {)" + frames + "}}");
  }

  /// White squares that rise 40 pixels a second for 3 seconds, give or take 1.
  void emitter(const std::string& path) const {
    std::string keys = "<key>textureFileName</key><string>page.png</string>";
    const auto add = [&](const std::string& key, int value) {
      keys += fmt::format("<key>{}</key><real>{}</real>", key, value);
    };
    for (const auto& [key, value] : std::map<std::string, int>{{"maxParticles", 400},
                                                               {"duration", -1},
                                                               {"particleLifespan", 3},
                                                               {"particleLifespanVariance", 1},
                                                               {"angle", 90},
                                                               {"speed", 40},
                                                               {"startParticleSize", 4},
                                                               {"finishParticleSize", 4},
                                                               {"blendFuncSource", 1},
                                                               {"blendFuncDestination", 771},
                                                               {"sourcePositionx", 30}}) {
      add(key, value);
    }
    for (const std::string channel : {"Red", "Green", "Blue", "Alpha"}) {
      add("startColor" + channel, 1);
      add("finishColor" + channel, 1);
    }
    write(path, "<plist><dict>" + keys + "</dict></plist>");
  }

  std::ptrdiff_t count(const std::string& name, Rgba8 color) const {
    const image::StraightBitmap bitmap = picture(name);
    return std::ranges::count(bitmap.pixels(), color);
  }
  static bool says(const Outcome& outcome, std::string_view words) {
    return outcome.err.find(words) != std::string::npos;
  }
};

TEST_F(GameFiles, AFrameIsNamedByItsNameWithoutItsEnding) {
  atlas("art/ui.json", {"a.png", "hero.idle", "deep/b.v2.PNG", "{{x}} {{{.png"});
  const RunOptions no_gl{.environment = {{"__EGL_VENDOR_LIBRARY_FILENAMES", *this / "none.json"}}};
  EXPECT_EQ(run({"render", "art/ui.json", "--backend", "egl", "-o", "o/{sprite}.png"}, no_gl).err, "");
  EXPECT_EQ(files("o"), (Names{"a.png", "deep/b.v2.png", "hero.idle.png", "{{x}} {{{.png"}));
  EXPECT_EQ(count("o/a.png", red), 1);
  EXPECT_EQ(count("o/deep/b.v2.png", blue), 1);

  EXPECT_EQ(run({"render", "art/ui.json", "--scale", "3", "-o", "big/{sprite}.png"}).err, "");
  EXPECT_EQ(count("big/{{x}} {{{.png", {0, 255, 0, 128}), 9);
  EXPECT_EQ(run({"thumbnail", "art/ui.json", "--size", "3x2", "--fit", "cover", "-o", "t/{sprite}.png"}).err, "");
  EXPECT_EQ(count("t/a.png", red), 6);
}

TEST_F(GameFiles, ACopiedFrameHasTheBytesOfADrawnOne) {
  write("art/ui.json", R"({"meta": {"image": "page.png"}, "frames": {"f": {"frame": {"x": 1, "y": 0, "w": 2, "h": 3},
    "rotated": true, "spriteSourceSize": {"x": 1, "y": 2, "w": 2, "h": 3}, "sourceSize": {"w": 5, "h": 6}}}})");
  EXPECT_EQ(run({"render", "art/ui.json", "-o", "copied.png"}).err, "");
  EXPECT_EQ(run({"render", "art/ui.json", "--node", "sprite", "-o", "drawn.png"}).err, "");
  EXPECT_EQ(read("copied.png"), read("drawn.png"));
  EXPECT_EQ(count("copied.png", blue), 2);
}

TEST_F(GameFiles, NoFrameIsLostOrLeadsOut) {
  atlas("art/ui.json", {"a.png", "b.png", "c.png"});
  const Outcome one_name = run({"render", "art/ui.json", "-o", "o/x.png"});
  EXPECT_EQ(one_name.status, 2);
  EXPECT_TRUE(says(one_name, "{sprite}"));
  EXPECT_EQ(std::ranges::count(one_name.err, '\n'), 1);
  EXPECT_TRUE(says(run({"render", "art/ui.json", "-o", "art/page.png"}), "would overwrite the input"));

  atlas("art/ui.json", {"a.png", "../up.png", "a.jpg"});
  EXPECT_EQ(run({"render", "art/ui.json", "-o", "o/{sprite}.png"}).status, 2);
  EXPECT_EQ(files("o"), Names{});
  const Outcome rest = run({"render", "art/ui.json", "--keep-going", "--json", "-o", "o/{sprite}.png"});
  EXPECT_EQ(json_at(rest.json(), "written"), R"(["o/a.png"])");
  EXPECT_EQ(json_at(rest.json(), "failed"),
            R"([{"input":"art/ui.json","sprite":"../up.png"},{"input":"art/ui.json","sprite":"a.jpg"}])");
}

TEST_F(GameFiles, ShardsShareFramesAndAChangedPageIsNoticed) {
  atlas("art/ui.json", {"a", "b", "c"});
  const auto written = [&](const std::string& shard) {
    const Names line{"render", "art", "--incremental", "--json", "--shard", shard, "-o", "o/{sprite}.png"};
    return json_at(run(line).json(), "written");
  };
  EXPECT_EQ(written("2/2"), R"(["o/b.png"])");
  EXPECT_EQ(written("1/1"), R"(["o/a.png","o/c.png"])");
  run({"render", "page.json", "--matte", "white", "-o", "art/page.png"});
  EXPECT_EQ(written("1/2"), R"(["o/a.png","o/c.png"])");
}

TEST_F(GameFiles, AFolderHoldsEveryKind) {
  atlas("art/ui.json", {"a.png", "b.png"});
  emitter("art/smoke.plist");
  write("art/scene.json", R"({"size": [1, 1]})");
  write("art/Info.plist", "<plist><dict><key>size</key><string>large</string></dict></plist>");
  EXPECT_EQ(run({"render", "art", "-o", "o/{sprite}.png"}).err, "");
  EXPECT_EQ(files("o"), (Names{"a.png", "b.png", "scene.png", "smoke.png"}));
  EXPECT_EQ(run({"check", "art"}).err, "");
  EXPECT_TRUE(says(run({"check", "art/Info.plist"}), "art/Info.plist: this plist is not an atlas"));

  write("art/cut.plist", "<plist><dict><key>frames</key>");
  atlas("art/alone/lost.json", {"a", "b"});
  const Outcome checked = run({"check", "art"});
  EXPECT_EQ(checked.status, 2);
  EXPECT_TRUE(says(checked, "art/cut.plist") && says(checked, "art/alone/lost.json")) << checked.err;
  EXPECT_EQ(std::ranges::count(checked.err, '\n'), 2);
}

TEST_F(GameFiles, AnEmitterIsShownAtHalfItsLongestLife) {
  emitter("art/{{p}}.plist");
  EXPECT_EQ(run({"render", "art/{{p}}.plist", "-o", "usual.png"}).err, "");
  EXPECT_EQ(run({"render", "art/{{p}}.plist", "--frames", "60:121:60", "-o", "{frame}.png"}).err, "");
  EXPECT_EQ(read("usual.png"), read("120.png"));
  const image::StraightBitmap drawn = picture("usual.png");
  ASSERT_EQ(drawn.size(), (PixelSize{512, 512}));
  EXPECT_EQ(drawn.row(170)[254], (Rgba8{0, 0, 0, 255}));
  EXPECT_EQ(drawn.row(180)[254].red, 255);
  EXPECT_EQ(picture("60.png").row(180)[254].red, 0);
  EXPECT_EQ(json_at(run({"inspect", "art/{{p}}.plist", "--json"}).json(), "frame"), "120");
}

TEST_F(GameFiles, APictureIsFoundWhateverFolderTheArtistHadItIn) {
  const auto edit = [&](const std::string& path, std::string_view before, std::string_view after) {
    std::string text = read(path);
    write(path, text.replace(text.find(before), before.size(), after));
  };
  atlas("art/ui.json", {"a"});
  edit("art/ui.json", "page.png", "/Users/artist/page.png");
  atlas("up.json", {"a"});
  edit("up.json", "page.png", R"(art\\page.png)");
  emitter("art/p.plist");
  edit("art/p.plist", "page.png", R"(C:\fx\page.png)");
  edit("art/p.plist", "<real>40</real>", "<string>40.0f</string>");
  EXPECT_EQ(run({"check", "art", "up.json"}).err, "");

  edit("art/p.plist", R"(C:\fx\page)", "lost");
  edit("art/p.plist", "40.0f", "fast");
  EXPECT_EQ(run({"check", "art/p.plist"}).err, "art/p.plist: speed is not a number: \"fast\"\n");
  write("f.fnt", "info size=4");
  EXPECT_TRUE(says(run({"inspect", "f.fnt"}), "this is a font"));
}

TEST_F(GameFiles, InspectListsFramesAndReadsOne) {
  atlas("art/ui.json", {"a.png", "b.png", "cloud.png"});
  const spec::Value report = run({"inspect", "art/ui.json", "--sprite", "cloud", "--pixel", "0,0", "--json"}).json();
  EXPECT_EQ(json_at(report, "sprites"), R"(["a.png","b.png","cloud.png"])");
  EXPECT_EQ(json_at(report, "pixel"), "[0,0,255,255]");
  EXPECT_TRUE(says(run({"inspect", "art/ui.json", "--sprite", "clod.png"}), R"(did you mean "cloud.png")"));
}

TEST_F(GameFiles, AKeyHasThirtyTwoDigitsAndIsNotRepeated) {
  const Outcome outcome = run({"check", "page.json", "--ccz-key", "abc123"});
  EXPECT_EQ(outcome.err, "offstage: --ccz-key: expected 32 hexadecimal digits, and there are 6\n");
  EXPECT_EQ(run({"check", "page.json", "--ccz-key", "0123456789abcdefABCDEF0123456789"}).status, 0);
}

TEST_F(GameFiles, ASheetEnlargesByWholePixelsAndTakesAnyName) {
  atlas("art/ui.json", {"漢字 {{x}}", "line\\nbreak", std::string(300, 'w')});
  const Outcome outcome = run({"sheet", "art/ui.json", "--strict", "--json", "-o", "s.png"});
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(json_at(outcome.json(), "written"), R"(["s.png"])");
  EXPECT_EQ(count("s.png", red), 2 * 8 * 8);
  EXPECT_EQ(count("s.png", blue), 8 * 8);
}

TEST_F(GameFiles, ASheetSpreadsAndReducesAScenesFrames) {
  write("s.json", R"({"size": [1000, 500], "duration": 2, "background": "red"})");
  EXPECT_EQ(run({"sheet", "s.json", "--size", "100", "-o", "usual.png"}).err, "");
  EXPECT_EQ(count("usual.png", red), 12 * 100 * 50);
  EXPECT_EQ(run({"sheet", "s.json", "--size", "100", "--frames", "3:6", "-o", "some.png"}).err, "");
  EXPECT_EQ(count("some.png", red), 3 * 100 * 50);
}

TEST_F(GameFiles, PagesNeverOverwriteEachOther) {
  // One row of so tall a box fills a page.
  const auto sheet = [&](const std::string& output) {
    return run({"sheet", "art/ui.json", "art/ui-2.json", "--size", "8x1200", "--columns", "2", "-o", output});
  };
  atlas("art/ui.json", {"a", "b", "c"});
  atlas("art/ui-2.json", {"d", "e"});
  EXPECT_EQ(sheet("a/{page:02}.png").err, "");
  EXPECT_EQ(files("a"), (Names{"01.png", "02.png", "03.png"}));
  EXPECT_EQ(count("a/02.png", blue), 64);
  EXPECT_TRUE(says(sheet("b/s.png"), "5 pictures take 3 pages"));
  EXPECT_EQ(files("b"), (Names{"s-2.png", "s-3.png", "s.png"}));
  EXPECT_EQ(read("b/s-2.png"), read("a/02.png"));
  EXPECT_EQ(sheet("c/{name}/{page}.png").err, "");
  EXPECT_EQ(files("c"), (Names{"ui-2/1.png", "ui/1.png", "ui/2.png"}));
  EXPECT_TRUE(says(sheet("d/{name}.png"), "two pages would both be written"));
  EXPECT_EQ(files("d"), Names{});
}

TEST_F(GameFiles, ASheetReplacesAnEarlierOneButNoPicture) {
  EXPECT_EQ(run({"sheet", "art", "-o", "art/all.jpg"}).err, "");
  const std::string first = read("art/all.jpg");
  EXPECT_EQ(run({"sheet", "art", "-o", "art/all.jpg"}).err, "");
  EXPECT_EQ(read("art/all.jpg"), first);
  EXPECT_TRUE(says(run({"sheet", "art", "-o", "art/page.png"}), "would overwrite the input"));

  std::filesystem::remove(*this / "art/all.jpg");
  write("art/cut.png", read("art/page.png").substr(0, 40));
  EXPECT_EQ(run({"sheet", "art", "-o", "o/s.png"}).status, 2);
  EXPECT_EQ(files("o"), Names{});
  EXPECT_TRUE(says(run({"sheet", "art", "--keep-going", "-o", "o/s.png"}), "art/cut.png"));
  EXPECT_EQ(count("o/s.png", blue), 2 * 64);
}

}  // namespace
}  // namespace offstage::test

#include <gtest/gtest.h>

#include "cli/output/progress_bar.hpp"
#include "offstage/version.hpp"
#include "support/failure.hpp"
#include "support/program.hpp"

namespace offstage::test {
namespace {

using Words = std::vector<std::string>;

/// A red pixel crosses a blue strip, one place in each of its four frames.
constexpr std::string_view strip = R"({"size": [4, 1], "fps": 2, "duration": 2, "background": "blue", "nodes": [
  {"type": "rect", "id": "dot", "size": [1, 1], "fill": "red",
   "position": {"keys": [{"time": 0, "value": [0, 0]}, {"time": 1.5, "value": [3, 0]}]}}]})";

class Cli : public testing::Test, public Program {
 protected:
  Cli() { write("s.json", strip); }

  /// A letter for each pixel: red, blue, white, a dot for clear, and `?` for anything else.
  std::string letters(const std::string& name) const {
    const image::StraightBitmap bitmap = picture(name);
    std::string text;
    for (const image::Rgba8 pixel : bitmap.pixels()) {
      char letter = pixel.alpha == 0 ? '.' : '?';
      if (pixel == image::Rgba8{255, 0, 0, 255}) letter = 'r';
      if (pixel == image::Rgba8{0, 0, 255, 255}) letter = 'b';
      if (pixel == image::Rgba8{255, 255, 255, 255}) letter = 'w';
      text += letter;
    }
    return text;
  }

  std::string drawn(Words flags, const std::string& output = "a.png", const RunOptions& options = {}) const {
    flags.insert(flags.begin(), {"render", "s.json", "-o", output});
    const Outcome outcome = run(flags, options);
    return outcome.status == 0 && outcome.out.empty() && outcome.err.empty() ? letters(output) : "said " + outcome.err;
  }

  void expect_failure(int status, Words words, std::initializer_list<std::string_view> parts,
                      const RunOptions& options = {}) const {
    const Words before = files();
    words.insert(words.begin() + 1, "--json");
    const Outcome outcome = run(words, options);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_TRUE(mentions(outcome.err, parts));
    EXPECT_TRUE(mentions(json_at(outcome.json(), "errors"), {"message"}));
    EXPECT_EQ(files(), before);
  }

  RunOptions without_egl() const { return {.environment = {{"__EGL_VENDOR_LIBRARY_FILENAMES", *this / "none.json"}}}; }
};

TEST_F(Cli, ATextureIsSavedAndInspected) {
  write("s.json", R"({"size": [1, 1], "textures": {"pad": {"size": [3, 1], "background": "blue", "nodes": [
    {"type": "rect", "id": "dot", "size": [1, 1], "position": [2, 0], "fill": "red"}]}}})");
  EXPECT_EQ(drawn({"--texture", "pad"}), "bbr");
  const spec::Value report = run({"inspect", "s.json", "--texture", "pad", "--pixel", "2,0", "--json"}).json();
  EXPECT_EQ(json_at(report, "pixel"), "[255,0,0,255]");
  EXPECT_TRUE(mentions(json_at(report, "nodes"), {"dot", "[2,0,1,1]"}));
  expect_failure(2, {"render", "s.json", "--texture", "pads", "-o", "b.png"}, {"pads", "did you mean"});
}

TEST_F(Cli, EachInputMakesOneAnimatedFile) {
  write("t.json", strip);
  const Outcome outcome = run({"render", "s.json", "t.json", "-o", "{name}.apng", "--json"});
  EXPECT_EQ(json_at(outcome.json(), "written"), R"(["s.apng","t.apng"])");
  EXPECT_EQ(read("s.apng"), read("t.apng"));
  EXPECT_TRUE(mentions(read("s.apng"), {{"acTL\0\0\0\4", 8}}));

  EXPECT_EQ(drawn({"--frames", "1:60:3", "--jobs", "1"}, "one.gif"), "brbb");
  EXPECT_EQ(drawn({"--frames", "1:60:3", "--jobs", "3"}, "three.GIF"), "brbb");
  EXPECT_EQ(read("one.gif"), read("three.GIF"));
  EXPECT_TRUE(mentions(read("one.gif"), {"!\xF9\4\5\x96"}));  // A delay of 150 hundredths.

  EXPECT_EQ(run({"render", "s.json", "-o", "f/{frame}.gif"}).status, 0);
  EXPECT_EQ(files("f"), (Words{"0.gif", "1.gif", "2.gif", "3.gif"}));
  EXPECT_EQ(letters("f/2.gif"), "bbrb");
}

TEST_F(Cli, WhatAFormatCannotHoldIsReported) {
  write("wide.json", R"({"size": [16384, 1]})");
  expect_failure(2, {"render", "wide.json", "-o", "a.webp"}, {"wide.json", "16384", "limit"});
}

TEST_F(Cli, AFailedAnimationLeavesTheEarlierFile) {
  write("a.apng", "earlier");
  expect_failure(3, {"render", "s.json", "--frames", "0:999", "--jobs", "3", "-o", "a.apng"}, {"a.apng"},
                 {.file_limit = 4096});
  EXPECT_EQ(read("a.apng"), "earlier");
}

TEST_F(Cli, FlagsChooseWhatIsDrawn) {
  EXPECT_EQ(drawn({}), "rbbb");
  EXPECT_EQ(drawn({"--frame", "2"}, "new folder/é.BMP"), "bbrb");
  EXPECT_EQ(drawn({"--frame=1000000000"}, "a.tga"), "bbbr");
  EXPECT_EQ(drawn({"--time", "0.3", "--compression", "small"}), "brbb");
  EXPECT_EQ(drawn({"--scale", "2"}), "rrbbbbbbrrbbbbbb");
  EXPECT_EQ(drawn({"--node", "dot"}), "r...");
  EXPECT_EQ(drawn({"--node", "dot", "--matte", "white"}), "rwww");
  EXPECT_EQ(drawn({"--exclude", "dot"}), "bbbb");
}

TEST_F(Cli, SequencesAreReportedInOrder) {
  write("-[t].json", strip);
  const Outcome some = run({"render", "s.json", "-o", "o/{name}{frame:02}.png", "--frames", "1:4:2", "--jobs", "9",
                            "--json", "--", "-[t].json"});
  EXPECT_EQ(some.err, "");
  EXPECT_EQ(some.out, R"({"written":["o/s01.png","o/s03.png","o/-[t]01.png","o/-[t]03.png"],"skipped":[],"pictures":[)"
                      R"({"path":"o/s01.png","input":"s.json","width":4,"height":1},)"
                      R"({"path":"o/s03.png","input":"s.json","width":4,"height":1},)"
                      R"({"path":"o/-[t]01.png","input":"-[t].json","width":4,"height":1},)"
                      R"({"path":"o/-[t]03.png","input":"-[t].json","width":4,"height":1}],"failed":[],)"
                      R"("passed_over":[],"errors":[],"warnings":[]})"
                      "\n");
  EXPECT_EQ(letters("o/-[t]03.png"), "bbbr");
  run({"render", "s.json", "-o", "all/{frame}.png"});
  EXPECT_EQ(files("all"), (Words{"0.png", "1.png", "2.png", "3.png"}));
}

TEST_F(Cli, QualityAppliesToJpegAndWarnsElsewhere) {
  run({"render", "s.json", "--scale", "9", "-o", "low.jpg", "--quality", "5"});
  run({"render", "s.json", "--scale", "9", "-o", "high.jpg", "--quality", "100"});
  EXPECT_LT(read("low.jpg").size(), read("high.jpg").size());
  const Outcome png = run({"render", "s.json", "-o", "a.png", "--quality", "5"});
  EXPECT_EQ(png.status, 0);
  EXPECT_TRUE(mentions(png.err, {"warning", "--quality"}));
}

TEST_F(Cli, BadFlagsAreNamed) {
  // Each is the flags, and then a part of the message.
  const std::vector<Words> cases{{"--frame", "-1", "whole number"},
                                 {"--frame", "1.5", "whole number"},
                                 {"--frame", "1000000001", "limit"},
                                 {"--frame", "99999999999999999999", "limit"},
                                 {"--time", "nan", "number"},
                                 {"--time", "-1", "negative"},
                                 {"--time", "1e300", "limit"},
                                 {"--frames", "3:3", "no frame"},
                                 {"--frames", "3", "A:B"},
                                 {"--frames", "0:3:0", "step"},
                                 {"--frames", "0:999999999", "limit"},
                                 {"--frames", "0:2", "{frame}"},
                                 {"--frame", "1", "--time", "1", "together"},
                                 {"--frame", "1", "--frame", "2", "2 times"},
                                 {"--scale", "0", "more than 0"},
                                 {"--scale", "inf", "number"},
                                 {"--scale", "1e9", "limit"},
                                 {"--quality", "0", "1 to 100"},
                                 {"--jobs", "0", "--jobs"},
                                 {"--matte", "whit", "white"},
                                 {"--backend", "glx", "osmesa"},
                                 {"--device", "fast", "software"},
                                 {"--node", "dott", "\"dot\""},
                                 {"--scael", "2", "--scale"},
                                 {"--scale", "--scale"}};
  for (const Words& flags : cases) {
    Words words{"render", "s.json", "-o", "a.png"};
    words.insert(words.end(), flags.begin(), flags.end() - 1);
    expect_failure(2, words, {flags.back()});
  }
  expect_failure(2, {"rendr"}, {"did you mean \"render\""});
  expect_failure(2, {"render", "s.json"}, {"-o OUT"});
  expect_failure(2, {"render", "-o", "a.png"}, {"INPUT"});
  expect_failure(2, {"inspect", "s.json", "t.json"}, {"t.json", "too many"});
  EXPECT_EQ(run({}).status, 2);
}

TEST_F(Cli, OneBadInputStopsAllAndEveryErrorIsListed) {
  write("bad.json", "{\"size\": [4, 4],\n\"fsp\": 1}");
  write("s.png", "old");
  expect_failure(2, {"render", "s.json", "bad.json", "gone.json", "-o", "{name}.png"}, {"bad.json:2:1", "gone.json"});
  EXPECT_EQ(read("s.png"), "old");
  EXPECT_EQ(json_at(run({"render", "bad.json", "-o", "a.png", "--json"}).json(), "failed"),
            R"([{"input":"bad.json"}])");
  expect_failure(2, {"check", "bad.json", "s.json", "gone.json"}, {"bad.json:2:1", "gone.json"});
  EXPECT_TRUE(mentions(run({"check", "bad.json", "--json"}).out,
                       {R"("file":"bad.json","line":2,"column":1,"pointer":"/fsp","message":)"}));
}

TEST_F(Cli, NoOutputReplacesAnInputOrAnotherOutput) {
  ASSERT_EQ(drawn({}, "art/a.png"), "rbbb");
  write("art/s.json", R"({"size": [1, 1], "nodes": [{"type": "sprite", "image": "a.png"}]})");
  std::filesystem::create_directory_symlink("art", *this / "link");
  for (const char* const output : {"art/a.png", "link/a.png", "new/../link/a.png", "./art//a.png"}) {
    expect_failure(2, {"render", "art/s.json", "-o", output}, {"overwrite", "art/a.png"});
  }
  EXPECT_EQ(letters("art/a.png"), "rbbb");
  expect_failure(2, {"render", "s.json", "art/s.json", "-o", "{name}.png"}, {"art/s.json", "both", "s.png"});
  expect_failure(2, {"render", "s.json", "-o", "o/x{frame}/../a.png"}, {"frames 0 and 1"});
}

TEST_F(Cli, TheMachinesFaultsAreStatusThree) {
  write("a.bmp", "old");
  expect_failure(3, {"render", "s.json", "--scale", "200", "-o", "a.bmp"}, {"a.bmp", "cannot write"},
                 {.environment = {{"MESA_SHADER_CACHE_DISABLE", "true"}}, .file_limit = 65536});
  EXPECT_EQ(read("a.bmp"), "old");
  expect_failure(3, {"render", "s.json", "-o", "a.bmp/{frame}.png", "--jobs", "4"}, {"a.bmp/0.png"});
  EXPECT_EQ(run({"schema"}, {.output = "/dev/full"}).status, 3);
  if (!can_limit_memory()) return;
  write("big.json", R"({"size": [16000, 16000], "background": "red"})");
  expect_failure(3, {"render", "big.json", "-o", "a.png", "--jobs", "1"}, {"memory"}, {.memory_limit = 500U << 20U});
}

TEST_F(Cli, WithoutGlOnlyDrawingFails) {
  expect_failure(3, {"render", "s.json", "-o", "a.png", "--backend", "egl"}, {"EGL"}, without_egl());
  expect_failure(3, {"doctor", "--backend", "egl"}, {"EGL"}, without_egl());
  expect_failure(2, {"render", "gone.json", "-o", "a.png", "--backend", "egl"}, {"gone.json"}, without_egl());
  expect_failure(2, {"inspect", "s.json", "--pixel", "4,0", "--backend", "egl"}, {"4 x 1"}, without_egl());
  EXPECT_EQ(run({"inspect", "s.json", "--backend", "egl"}, without_egl()).status, 0);
  EXPECT_EQ(drawn({}, "a.png", without_egl()), "rbbb");
}

TEST_F(Cli, WithoutEglOsMesaIsTaken) {
  if (OFFSTAGE_HAS_OSMESA == 0) GTEST_SKIP() << "This Mesa has no OSMesa";
  EXPECT_EQ(json_at(run({"doctor", "--json"}, without_egl()).json(), "backend"), "\"osmesa\"");
}

TEST_F(Cli, AShaderCacheThatCannotBeMadeIsNotMentioned) {
  for (const char* const variable : {"MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME", "HOME"}) {
    EXPECT_EQ(drawn({}, "a.png", {.environment = {{variable, *this / "s.json"}}}), "rbbb") << variable;
  }
}

TEST_F(Cli, InspectGivesBoundsAndPixels) {
  const spec::Value report =
      run({"inspect", "s.json", "--time", "1", "--scale", "3", "--pixel", "8,2", "--json"}).json();
  EXPECT_EQ(json_at(report, "nodes"), R"([{"id":"dot","type":"rect","depth":0,"visible":true,"bounds":[6,0,3,3]}])");
  EXPECT_EQ(json_at(report, "pixel"), "[255,0,0,255]");
  write("faint.json", R"({"size": [1, 1], "background": "#ff000080"})");
  EXPECT_TRUE(mentions(run({"inspect", "faint.json", "--pixel", "0,0"}).out, {"#ff000080"}));
  EXPECT_EQ(run({"inspect", "s.json", "--frame", "1"}).out, "scene  4 x 1, frame 1\n  rect \"dot\"  1 x 1 at 1, 0\n");
}

TEST_F(Cli, DescribesItself) {
  EXPECT_EQ(run({"--version"}).out, "offstage " + std::string(version) + "\n");
  EXPECT_TRUE(mentions(run({"--help"}).out, {"render", "doctor", "Examples"}));
  EXPECT_TRUE(mentions(run({"render", "-h"}).out, {"offstage render INPUT... -o OUT", "--frames A:B[:STEP]"}));
  EXPECT_TRUE(mentions(json_at(run({"schema"}).json(), "$schema"), {"json-schema.org"}));
}

TEST_F(Cli, ATerminalGetsAProgressBarThatIsWipedAway) {
  const Outcome outcome =
      run({"render", "s.json", "-o", "{frame}.png"}, {.environment = {{"TERM", "xterm"}}, .terminal = true});
  EXPECT_TRUE(mentions(outcome.err, {"2/4", " left"}));
  EXPECT_TRUE(outcome.err.ends_with("\r\x1b[K"));
  EXPECT_EQ(cli::progress_line(1, 3, 64.2, 80), "[##########--------------------] 1/3, 1 min 05 s left");
  EXPECT_EQ(cli::progress_line(1, 3, 7500, 30), "1/3, 2 h 05 min left");
}

}  // namespace
}  // namespace offstage::test

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "image/codec/encode.hpp"
#include "support/program.hpp"

namespace offstage::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
using image::Rgba8;

constexpr Rgba8 black{0, 0, 0, 255};
constexpr Rgba8 red{255, 0, 0, 255};

class Diff : public testing::Test, public Program {
 protected:
  /// Black, but for its last pixel.
  void paint(const std::string& name, Rgba8 last = black, PixelSize size = {4, 3}) const {
    image::Bitmap bitmap(size);
    std::ranges::fill(bitmap.pixels(), black);
    bitmap.pixels().back() = last;
    const image::Format format = name.ends_with(".bmp") ? image::Format::bmp : image::Format::png;
    write(name, as_text(image::Encoder().encode(bitmap, {.format = format})));
  }

  /// With no GL to be had.
  Outcome diff(Words words) const {
    words.insert(words.begin(), "diff");
    return run(words, {.environment = {{"GALLIUM_DRIVER", "none"}, {"__EGL_VENDOR_LIBRARY_FILENAMES", "none"}}});
  }

  void expect_refusal(const Words& words, const std::string& part) const {
    const Outcome outcome = diff(words);
    EXPECT_EQ(outcome.status, 2) << part;
    EXPECT_NE(outcome.err.find(part), std::string::npos) << outcome.err;
  }
};

TEST_F(Diff, TwoPicturesGiveAVerdictBoundsAndAPicture) {
  paint("a.png");
  paint("b.png", {0, 7, 0, 255});
  const Outcome failed = diff({"a.png", "b.png", "-o", "out/{d}.png", "--junit", "j.xml"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_EQ(failed.out, "failed: 1 pixel differs (8.3%), by up to 7, within 3,2,1,1\n");
  EXPECT_EQ(failed.err, "");
  EXPECT_EQ(picture("out/{d}.png").pixels().back(), red);
  EXPECT_NE(read("j.xml").find("<failure"), std::string::npos);
  EXPECT_EQ(diff({"a.png", "b.png", "--json"}).out,
            R"({"passed":false,"different_pixels":1,"allowed_pixels":0,"max_delta":7,"bounds":[3,2,1,1],)"
            R"("expected_size":[4,3],"actual_size":[4,3],"regions":[[3,2,1,1]],"rows":[],"errors":[],"warnings":[]})"
            "\n");
  for (const std::string flag : {"--max-delta=7", "--max-pixels=1", "--max-ratio=0.09", "--ignore=3,2,1,1",
                                 "--preset=odiff", "--threshold=0.03"}) {
    EXPECT_EQ(diff({"a.png", "b.png", flag}).status, 0) << flag;
  }

  paint("a.bmp");
  EXPECT_EQ(diff({"a.png", "a.bmp"}).out, "passed: no pixel differs\n");
  paint("tall.png", black, {4, 5});
  EXPECT_EQ(diff({"a.png", "tall.png", "--max-ratio=1"}).out,
            "failed: the sizes differ: 4x3 and 4x5\n2 rows of pixels inserted at y 3\nbesides that, nothing differs\n");
}

TEST_F(Diff, StoredValuesAreNotPremultiplied) {
  const std::string one_pixel_tga("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20\x08", 18);
  write("a.tga", one_pixel_tga + "\x10\x10\x10\1");
  write("b.tga", one_pixel_tga + "\x10\x10\x11\1");
  EXPECT_EQ(diff({"a.tga", "b.tga"}).status, 1);
}

TEST_F(Diff, AChangeInALaterFrameIsNeverAPass) {
  write("s.json", R"({"size": [4, 1], "fps": 2, "duration": 1, "variables": {"x": 1}, "nodes": [{"type": "rect",
    "size": [1, 1], "fill": "red", "actions": [{"type": "move", "by": ["{{x}}", 0], "duration": 0.5}]}]})");
  for (const std::string ending : {".gif", ".apng"}) {
    ASSERT_EQ(run({"render", "s.json", "-o", "a" + ending}).status, 0);
    ASSERT_EQ(run({"render", "s.json", "-o", "b" + ending, "--set", "x=2"}).status, 0);
    EXPECT_EQ(diff({"a" + ending, "a" + ending}).status, 0);
    EXPECT_EQ(diff({"a" + ending, "b" + ending}).status, 1);
  }
}

TEST_F(Diff, BadUsageAndBadFilesAreNamed) {
  paint("a.png");
  paint("b.png", red);
  paint("folder/a.png");
  const std::string before = read("b.png");
  write("cut.png", before.substr(0, 50));
  fs::create_symlink("b.png", folder() / "link.png");
  expect_refusal({"a.png"}, "two pictures or two folders");
  expect_refusal({"a.png", "b.png", "c.png"}, "one argument too many");
  expect_refusal({"a.png", "folder"}, "a.png: this is a file");
  expect_refusal({"folder", "gone"}, "gone: cannot read");
  expect_refusal({"gone.png", "a.png"}, "gone.png: cannot read");
  expect_refusal({"a.png", "cut.png"}, "cut.png: the PNG file is cut off");
  expect_refusal({"cut.png", "cut.png"}, "cut.png: the PNG file is cut off");
  expect_refusal({"a.png", "b.png", "-o", "link.png"}, "overwrite the input");
  expect_refusal({"a.png", "b.png", "-o", "d.txt"}, "the ending picks the format");
  expect_refusal({"a.png", "b.png", "-o", "d.png", "--junit", "./d.png"}, "a picture's name");
  for (const std::string flag : {"--max-delta=256", "--max-pixels=-1", "--max-ratio=5", "--threshold=nan",
                                 "--ignore=1,2,3", "--ignore=1,2,0,4", "--preset=best"}) {
    expect_refusal({"a.png", "b.png", flag}, flag.substr(0, flag.find('=')));
  }
  EXPECT_EQ(read("b.png"), before);
  EXPECT_EQ(json_at(diff({"a.png", "cut.png", "--json"}).json(), "passed"), "false");
}

TEST_F(Diff, FoldersArePairedByRelativePath) {
  for (const char* name : {"a/x/same.png", "b/x/same.png", "a/x/c.png", "a/c.bmp", "a/left.png", "b/right.png"})
    paint(name);
  paint("b/x/c.png", red);
  paint("b/c.bmp", red);
  write("a/notes.txt", "not a picture");
  write("a/._left.png", "nor this");
  fs::create_directory_symlink("..", folder() / "a/x/loop");
  const Outcome outcome = diff({"a", "b", "-o", "out", "--failures", "failures", "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(json_at(outcome.json(), "passed"), "1");
  EXPECT_EQ(json_at(outcome.json(), "failed"), "4");
  EXPECT_EQ(files("out"), (Words{"c.bmp.png", "x/c.png"}));
  EXPECT_EQ(files("failures").size(), 3 + 3 + 1 + 1 + 1);
  EXPECT_EQ(picture("failures/c.bmp.actual.png").pixels().back(), red);
  const std::string lines = diff({"a", "b", "--jobs", "1"}).out;
  EXPECT_NE(lines.find("left.png: only the first folder has it"), std::string::npos) << lines;
  EXPECT_EQ(diff({"a", "b", "--jobs", "4"}).out, lines);

  paint("outer/p.png");
  paint("outer/inner/p.png");
  EXPECT_EQ(diff({"outer/inner", "outer"}).status, 0);
}

TEST_F(Diff, FoldersHideNothingAndLoseNothing) {
  fs::create_directories(folder() / "empty");
  expect_refusal({"empty", "empty"}, "holds a picture");
  paint("a/p.png");
  paint("b/p.png", red);
  EXPECT_EQ(diff({"a", "empty"}).status, 1);

  fs::create_directories(folder() / "linked");
  fs::create_symlink("../a/p.png", folder() / "linked/p.png");
  expect_refusal({"a", "b", "-o", "linked"}, "through a link");
  expect_refusal({"a", "b", "-o", "b/"}, "among the input pictures");
  expect_refusal({"a", "b", "-o", "b/../a/new"}, "among the input pictures");
  expect_refusal({"a", "b", "--failures", "a/new"}, "among the input pictures");
  expect_refusal({"a", "b", "-o", "a/p.png"}, "must be a folder");
  EXPECT_EQ(picture("a/p.png").pixels().back(), black);

  paint("a/bad.png");
  write("b/bad.png", "damaged");
  expect_refusal({"a", "b", "-o", "out"}, "b/bad.png: not a picture");
  EXPECT_EQ(files("out"), Words{"p.png"});
}

}  // namespace
}  // namespace offstage::test

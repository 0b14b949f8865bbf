#include "support/program.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "image/photo_files.hpp"
#include "support/failure.hpp"

// What the program does with picture files.
namespace offstage::image {
namespace {

using test::json_at;
using test::mentions;
using Words = std::vector<std::string>;

class PictureFiles : public testing::Test, public test::Program {
 protected:
  void save(const std::string& name, const Bytes& file) const { write(name, as_text(file)); }
};

TEST_F(PictureFiles, AWarningReachesTheUserHoweverThePictureIsNamed) {
  save("a.png", tagged_png(flat({2, 2}, {9, 8, 7, 255}), {1, Bytes(300, 7)}));
  write("s.json",
        R"({"size": [2, 2], "nodes": [{"type": "sprite", "image": "a.png"}, {"type": "sprite", "image": "a.png"}]})");
  write("atlas.json", R"({"frames": {"f": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, "meta": {"image": "a.png"}})");
  write("frame.json", R"({"size": [2, 2], "nodes": [{"type": "sprite", "atlas": "atlas.json", "frame": "f"}]})");
  for (Words words : std::vector<Words>{{"render", "s.json"},
                                        {"render", "atlas.json"},
                                        {"render", "frame.json"},
                                        {"thumbnail", "a.png", "--size", "1"}}) {
    SCOPED_TRACE(words[1]);
    words.insert(words.end(), {"-o", "out/" + words[1] + ".png", "--json", "--strict"});
    const Words before = files("out");
    EXPECT_EQ(run(words).status, 2);
    EXPECT_EQ(files("out"), before);
    words.pop_back();
    const test::Outcome outcome = run(words);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "a.png: warning: its ICC profile is damaged, so its colours may be wrong\n");
    EXPECT_TRUE(mentions(json_at(outcome.json(), "warnings"), {"a.png", "ICC profile"}));
  }
  for (const Words& words : std::vector<Words>{
           {"check", "atlas.json"}, {"test", "atlas.json", "--update"}, {"sheet", "a.png", "-o", "sheet.png"}}) {
    EXPECT_TRUE(mentions(run(words).err, {"a.png: warning", "ICC profile"})) << words[0];
  }
  EXPECT_TRUE(mentions(run({"diff", "a.png", "out/s.json.png"}).err, {"a.png: warning", "ICC profile"}));
}

TEST_F(PictureFiles, DiffComparesWhatIsShown) {
  const Bitmap wide = painted({2, 1}, [](int x, int) { return rgba(200 * x, 0, 0, 255); });
  save("wide.png", tagged_png(wide, {}));
  save("turned.png", tagged_png(wide, {3}));
  save("tall.png", tagged_png(painted({1, 2}, [](int, int y) { return rgba(200 * y, 0, 0, 255); }), {8}));
  EXPECT_EQ(run({"diff", "wide.png", "turned.png"}).status, 1);
  EXPECT_EQ(run({"diff", "wide.png", "tall.png"}).status, 0);
  for (const int orientation : {1, 6}) {
    save(std::to_string(orientation) + ".tif", tiff_with(orientation == 1 ? PixelSize{2, 1} : PixelSize{1, 2},
                                                         {PHOTOMETRIC_MINISBLACK, 16, 1}, [&](TIFF* tiff) {
                                                           TIFFSetField(tiff, TIFFTAG_ORIENTATION, orientation);
                                                           std::array<std::uint16_t, 2> samples{1'000, 1'001};
                                                           if (orientation == 6) std::swap(samples[0], samples[1]);
                                                           TIFFWriteEncodedStrip(tiff, 0, samples.data(), 4);
                                                         }));
  }
  EXPECT_EQ(run({"diff", "1.tif", "6.tif"}).status, 0);

  save("p3.png", tagged_png(flat({1, 1}, {200, 100, 50, 255}), {1, display_p3_profile()}));
  save("same-numbers.png", tagged_png(flat({1, 1}, {200, 100, 50, 255}), {}));
  save("same-color.png", tagged_png(flat({1, 1}, {215, 93, 31, 255}), {}));
  EXPECT_EQ(run({"diff", "p3.png", "same-numbers.png", "--max-delta", "1"}).status, 1);
  EXPECT_EQ(run({"diff", "p3.png", "same-color.png", "--max-delta", "1"}).status, 0);
  // sRGB has neither of these reds, and would clip them to one.
  save("red.png", tagged_png(flat({1, 1}, {255, 0, 0, 255}), {1, display_p3_profile()}));
  save("duller.png", tagged_png(flat({1, 1}, {250, 0, 0, 255}), {1, display_p3_profile()}));
  EXPECT_EQ(run({"diff", "red.png", "duller.png"}).status, 1);
}

TEST_F(PictureFiles, AGoldenIsComparedAsItIsShown) {
  write("s.json",
        R"({"size": [2, 1], "background": "black", "nodes": [{"type": "rect", "size": [1, 1], "fill": "red"}]})");
  const Bitmap drawn = painted({2, 1}, [](int x, int) { return rgba(255 - 255 * x, 0, 0, 255); });
  for (const std::uint8_t orientation : {1, 3}) {
    save("golden/s.png", tagged_png(drawn, {orientation}));
    EXPECT_EQ(run({"test", "s.json"}).status, orientation == 1 ? 0 : 1);
  }
}

TEST_F(PictureFiles, ChromaIsChosenAndCountsAsAChange) {
  write("s.json", R"({"size": [2, 2]})");
  for (const auto& [chroma, sampling] : {std::pair{"444", 0x11}, {"420", 0x22}}) {
    ASSERT_EQ(run({"render", "s.json", "-o", "out/a.jpg", "--incremental", "--chroma", chroma}).status, 0);
    const std::string file = read("out/a.jpg");
    EXPECT_EQ(file.at(file.find("\xFF\xC0") + 11), sampling);
  }
}

TEST_F(PictureFiles, AFastGifLeavesFramesOut) {
  // The dot is at x in frame x.
  write("s.json", R"({"size": [60, 1], "fps": 60, "duration": 1, "background": "white", "nodes": [{"type": "rect",
    "size": [1, 1], "fill": "red", "position": {"keys": [{"time": 0, "value": [0, 0]}, {"time": 1, "value": [60, 0]}]}}]})");
  EXPECT_EQ(run({"render", "s.json", "-o", "a.gif"}).err, "");
  const std::string gif = read("a.gif");
  std::vector<int> lefts;
  for (std::size_t at = gif.find("!\xF9\4"); at != std::string::npos; at = gif.find("!\xF9\4", at + 1)) {
    EXPECT_EQ(gif.substr(at + 4, 2), std::string("\2\0", 2));
    lefts.push_back(gif[at + 9]);
  }
  // A frame's patch starts where the dot was in the frame before: 1.2 pixels for each fiftieth of a second.
  ASSERT_EQ(lefts.size(), 50U);
  for (int i = 1; i < 49; ++i) EXPECT_NEAR(lefts[i], 1.2 * (i - 1), 0.5) << i;

  EXPECT_EQ(run({"render", "s.json", "-o", "f/{frame}.gif", "--frames", "0:12"}).status, 0);
  EXPECT_EQ(files("f").size(), 12U);
}

TEST_F(PictureFiles, AnApngHasAlphaOnlyIfAFrameNeedsIt) {
  // The cover slides off in the frames after `start`.
  write("s.json", R"({"size": [4, 1], "fps": 10, "duration": 3, "variables": {"start": 0}, "nodes": [{"type": "rect",
    "size": [4, 1], "fill": "red", "position": {"keys": [{"time": "{{start}}", "value": [0, 0]}, {"time": 9, "value": [90, 0]}]}}]})");
  write("t.csv", "start\n5\n2.5\n6\n0.1\n");
  constexpr std::size_t color_type = 25;
  ASSERT_EQ(run({"render", "s.json", "--data", "t.csv", "-o", "{start}.apng", "--jobs", "3"}).err, "");
  for (const auto& [start, type] : {std::pair<std::string, char>{"5", 2}, {"2.5", 6}, {"6", 2}, {"0.1", 6}}) {
    EXPECT_EQ(read(start + ".apng")[color_type], type) << start;
    EXPECT_TRUE(run({"render", "s.json", "--set", "start=" + start, "-o", "-", "--format", "apng"}).out ==
                read(start + ".apng"));
  }
  ASSERT_EQ(run({"render", "s.json", "-o", "matted.apng", "--matte", "blue"}).err, "");
  EXPECT_EQ(read("matted.apng")[color_type], 2);
}

}  // namespace
}  // namespace offstage::image

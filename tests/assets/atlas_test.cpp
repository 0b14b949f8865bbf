#include "assets/atlas.hpp"

#include "support/studio.hpp"

namespace offstage {
namespace {

using test::mentions;

std::string plist_key(std::string_view key, std::string_view text) {
  return fmt::format("<key>{}</key><string>{}</string>", key, text);
}

/// One frame, `f`. Every value is a string.
std::string plist_atlas(int format, std::initializer_list<std::array<std::string_view, 2>> keys,
                        std::string more = "") {
  for (const auto& [key, text] : keys) more += plist_key(key, text);
  return fmt::format(
      "<plist><dict><key>frames</key><dict><key>f</key><dict>{}</dict></dict><key>metadata</key><dict>{}{}</dict></"
      "dict></plist>",
      more, plist_key("format", std::to_string(format)), plist_key("textureFileName", "sheet.png"));
}

class Atlases : public testing::Test, public test::Studio {
 protected:
  Atlases() {
    // The picture, then the same turned clockwise, among other frames' pixels.
    write_png("sheet.png", "MMMMMMMM MRGBMCRM MCYWMYGM MMMMMWBM MMMMMMMM");
    write_png("plain.png", "...... ...... .RGB.. .CYW.. ......");
  }

  static std::string scene(std::string_view keys, std::string_view size = "[6, 5]") {
    return fmt::format(R"({{"size": {}, "nodes": [{{"type": "sprite", {}}}]}})", size, keys);
  }
  std::string frame_of(std::string_view atlas, std::string_view name = "f") const {
    write("a", atlas);
    return draw(scene(fmt::format(R"("atlas": "a", "frame": "{}")", name))).letters();
  }
  std::string failure_with(std::string_view atlas) const {
    write("a", atlas);
    return failure(scene(R"("atlas": "a", "frame": "f")"));
  }

  static constexpr std::string_view upright = "...... ...... .RGB.. .CYW.. ......";
  static constexpr std::string_view rotated_json = R"({"meta": {"image": "sheet.png"}, "frames": [{"filename": "f",
      "frame": {"x": 5, "y": 1, "w": 3, "h": 2}, "rotated": true, "spriteSourceSize": {"x": 1, "y": 2}, "sourceSize": {"w": 6, "h": 5}}]})";
};

TEST_F(Atlases, EveryFormatGivesTheUprightUntrimmedFrame) {
  EXPECT_EQ(frame_of(plist_atlas(0, {{"x", "1"},
                                     {"y", "1"},
                                     {"width", "3"},
                                     {"height", "2"},
                                     {"offsetX", "-0.5"},
                                     {"offsetY", "-.5"},
                                     {"originalWidth", "-6"},
                                     {"originalHeight", "5"}})),
            upright);
  EXPECT_EQ(
      frame_of(plist_atlas(
          1, {{"frame", "{{1, 1}, {3, 2}}"}, {"offset", "{-0.5,-0.5}"}, {"sourceSize", "{6,5}"}, {"rotated", "true"}})),
      upright);
  // The offset is rounded, and the second rectangle settles which way.
  EXPECT_EQ(frame_of(plist_atlas(2, {{"frame", "{{0,0},{1,1}}"},
                                     {"frame", "{{5,1},{3,2}}"},
                                     {"offset", "{0,0}"},
                                     {"sourceSize", "{6,5}"},
                                     {"rotated", "YES"},
                                     {"sourceColorRect", "{{1,2},{3,2}}"}})),
            upright);
  EXPECT_EQ(frame_of(plist_atlas(3,
                                 {{"textureRect", "{{5,1},{2,3}}"},
                                  {"spriteSize", "{3,2}"},
                                  {"spriteOffset", "{-0.5,-0.5}"},
                                  {"spriteSourceSize", "{6,5}"},
                                  {"textureRotated", "1"},
                                  {"spriteColorRect", "{{3,0},{3,2}}"}},
                                 "<key>aliases</key><array><string>g</string></array>"),
                     "g"),
            upright);
  EXPECT_EQ(frame_of(rotated_json), upright);
}

TEST_F(Atlases, APolygonLeavesOutItsNeighbours) {
  EXPECT_EQ(frame_of(plist_atlas(3, {{"textureRect", "{{5,1},{3,2}}"},
                                     {"spriteSourceSize", "{6,5}"},
                                     {"textureRotated", "1"},
                                     {"vertices", "1 2 4 2 1 4"},
                                     {"verticesUV", "7 1 7 4 5 1"},
                                     {"triangles", "0 1 2"}})),
            "...... ...... .RG... .C.... ......");
}

TEST_F(Atlases, AnOffsetPastTheBoxLosesNoPixel) {
  EXPECT_EQ(frame_of(plist_atlas(2, {{"frame", "{{1,1},{3,2}}"}, {"offset", "{1,0}"}, {"sourceSize", "{3,2}"}})),
            "..RGB. ..CYW. ...... ...... ......");
}

TEST_F(Atlases, AFrameIsDrawnAsItsOwnPictureIs) {
  write("a", rotated_json);
  for (const std::string keys : {R"("scale": 3.3, "rotation": 17)", R"("scale": 0.6)",
                                 R"("crop": [1, 2, 2, 2], "size": [20, 20], "flip": [true, false])",
                                 R"("slice": [2, 2, 2, 1], "size": [20, 17], "radius": 5)",
                                 R"("size": [20, 9], "fit": "cover", "filter": "nearest")",
                                 R"("size": [20, 20], "uv": {"scale": [2, 3], "rotation": 30, "wrap": "mirror"})",
                                 R"("format": "rgb565", "dither": true)"}) {
    const test::Drawing plain = draw(scene(R"("image": "plain.png", )" + keys, "[20, 20]"));
    EXPECT_GT(plain.area(), 1) << keys;
    EXPECT_TRUE(draw(scene(R"("atlas": "a", "frame": "f", )" + keys, "[20, 20]")).matches(plain)) << keys;
  }
  EXPECT_EQ(draw(R"({"size": [6, 5], "nodes": [{"type": "mesh", "atlas": "a", "frame": "f", "vertices": [
      {"position": [0, 0]}, {"position": [6, 0]}, {"position": [0, 5]}, {"position": [6, 5]}]}]})")
                .letters(),
            upright);
}

TEST_F(Atlases, AlphaAndFormatFollowTheKeys) {
  // The file holds (100, 0, 0, 128). The atlas names another picture, so its own name counts.
  write_png("half.png", {1, 1}, [](int, int) { return test::Levels{50, 0, 0, 128}; });
  write(
      "half.json",
      R"({"frames": {"f": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, "meta": {"image": "no.png", "premultiplyAlpha": true}})");
  EXPECT_TRUE(draw(scene(R"("atlas": "half.json", "frame": "f")")).has(0, 0, {100, 0, 0, 128}));
  EXPECT_TRUE(draw(scene(R"("atlas": "half.json", "frame": "f", "premultiplied": false)")).has(0, 0, {50, 0, 0, 128}));
  EXPECT_TRUE(draw(scene(R"("image": "half.png", "premultiplied": true)")).has(0, 0, {100, 0, 0, 128}));
  EXPECT_TRUE(draw(scene(R"("image": "half.png", "format": "rgba4444")")).has(0, 0, {51, 0, 0, 136}, 0));

  write_png("ramp.png", {64, 8}, [](int x, int y) { return test::Levels{2.0 * x, 1.0 * x, 9.0 * y, 255.0 - 2 * x}; });
  for (const char* format : {"rgba4444", "rgb5a1", "rgb565"}) {
    const std::string keys = fmt::format(R"("image": "ramp.png", "format": "{}", "dither": true)", format);
    const std::string in_texture =
        R"({"size": [64, 8], "nodes": [{"type": "sprite", "texture": "t"}], "textures": {"t": {)" + keys + "}}}";
    EXPECT_TRUE(draw(scene(keys, "[64, 8]")).matches(draw(in_texture))) << format;
  }
}

TEST_F(Atlases, MistakesNameTheFrameAndTheCause) {
  EXPECT_TRUE(
      mentions(failure_with(plist_atlas(2, {{"frame", "{{6,1},{3,2}}"}})), {R"(frame "f" lies outside)", "8 x 5"}));
  EXPECT_TRUE(mentions(failure_with(plist_atlas(2, {{"frame", "{{-1,1},{3,2}}"}})), {"a:1:", "/frames/f", "outside"}));
  EXPECT_TRUE(mentions(failure_with(plist_atlas(2, {{"frame", "{{1,1},{3}}"}})), {"/frames/f/frame", "rectangle"}));
  EXPECT_TRUE(
      mentions(failure_with(plist_atlas(2, {{"frame", "{{1,1},{1,1}}"}, {"sourceSize", "{99999,99999}"}})), {"limit"}));
  EXPECT_TRUE(mentions(failure_with(R"({"frames": {"f": {"frame": {"x": null, "y": 0, "w": 1, "h": 1}}}})"),
                       {"/frames/f/frame/x", "a number"}));
  EXPECT_TRUE(mentions(failure_with(plist_atlas(4, {})), {"format", "not supported"}));
  EXPECT_TRUE(mentions(
      failure_with(R"({"frames": {"f": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, "meta": {"image": "no.png"}})"),
      {"no.png", "missing"}));
  EXPECT_TRUE(mentions(
      failure_with(
          R"({"frames": {"ff": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, "meta": {"image": "sheet.png"}})"),
      {R"(did you mean "ff"?)"}));
  EXPECT_TRUE(mentions(failure(scene(R"("atlas": "a")")), {R"(needs a "frame")"}));
  EXPECT_TRUE(mentions(failure(scene(R"("image": "plain.png", "frame": "f")")), {R"(needs an "atlas")"}));
}

TEST_F(Atlases, AnAtlasAndItsSheetAreReadOnceHoweverSmallTheLibrary) {
  assets::Library library(1);
  write("a", rotated_json);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(assets::load_atlas(library, folder() / "a").files.size(), 2);
  EXPECT_EQ(library.reads(), 2);
}

TEST_F(Atlases, AnimateShowsFramesInTurn) {
  write(
      "sheet.json",
      R"({"frames": {"idle": {"frame": {"x": 3, "y": 2, "w": 1, "h": 1}}, "run10": {"frame": {"x": 3, "y": 1, "w": 2, "h": 1}},
      "run2": {"frame": {"x": 2, "y": 1, "w": 1, "h": 1}}, "run01": {"frame": {"x": 1, "y": 1, "w": 1, "h": 1}}}})");
  const auto with = [](std::string_view actions) {
    return scene(fmt::format(R"("atlas": "sheet.json", "frame": "idle", "actions": [{}])", actions), "[3, 1]");
  };
  const auto film = [&](std::string_view actions, std::int64_t first = 0) {
    std::string shown;
    for (int i = 0; i < 7; ++i) shown += draw(with(actions), first + std::int64_t{6} * i).letters() + " ";
    return shown;
  };
  const std::string run = R"({"type": "animate", "frames": "run*", "fps": 10})";
  EXPECT_EQ(
      film(R"({"type": "delay", "duration": 0.1}, )" + run + R"(, {"type": "move", "by": [1, 0], "duration": 0.1})"),
      "W.. R.. G.. BM. BM. .BM .BM ");
  EXPECT_EQ(film(R"({"type": "repeat", "times": "forever", "actions": [)" + run + "]}", 18'000'000),
            "R.. G.. BM. R.. G.. BM. R.. ");
  EXPECT_EQ(film(R"({"type": "animate", "frames": ["run2", "idle", "run2"], "fps": 5})"),
            "G.. G.. W.. W.. G.. G.. G.. ");

  EXPECT_TRUE(
      mentions(failure(with(R"({"type": "spawn", "actions": [{"type": "animate", "frames": ["idel"], "fps": 5}]})")),
               {"/frames/0", R"(did you mean "idle"?)"}));
  EXPECT_TRUE(mentions(failure(with(R"({"type": "animate", "frames": "walk*", "fps": 5})")),
                       {R"(no frame that matches "walk*")"}));
  EXPECT_TRUE(mentions(failure(scene(R"("image": "plain.png", "actions": [)" + run + "]")), {R"(with an "atlas")"}));
}

}  // namespace
}  // namespace offstage

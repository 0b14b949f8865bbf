#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <future>
#include <offstage/offstage.hpp>
#include <string>
#include <vector>

#include "support/failure.hpp"
#include "support/program.hpp"

namespace offstage {
namespace {

using test::failure_of;
using test::mentions;
using Pixel = std::array<std::uint8_t, 4>;

std::string backend() {
  const char* const name = std::getenv("OFFSTAGE_TEST_BACKEND");  // NOLINT(concurrency-mt-unsafe)
  return name != nullptr ? name : "auto";
}

Renderer new_renderer() { return Renderer({.backend = backend()}); }
std::filesystem::path example(const std::string& name) { return test::project_folder() / "scenes" / name; }
std::string text_of(const std::vector<std::uint8_t>& bytes) { return {bytes.begin(), bytes.end()}; }

constexpr std::string_view swatch =
    R"({"size": [4, 2], "fps": 10, "duration": 2, "variables": {"ink": "red", "wide": 2},
  "nodes": [{"type": "rect", "size": ["{{wide}}", 1], "fill": "{{ink}}"}]})";

TEST(Library, GivesTheProgramsBytes) {
  struct Case {
    std::string scene;
    std::string file;
    std::vector<std::string> flags;
    RenderOptions drawing;
    SaveOptions saving;
    Variables variables;
  };
  const std::vector<Case> cases{
      {"hello.json", "a.png"},
      {"hello.json", "a.jpg", {"--scale", "0.5", "--quality", "70"}, {.scale = 0.5}, {.quality = 70}},
      {"hello.json", "a.png", {"--node", "sun", "--compression", "small"}, {.nodes = {"sun"}}, {.small = true}},
      {"hello.json", "a.bmp", {"--node", "sun", "--matte", "teal"}, {.nodes = {"sun"}}, {.matte = "teal"}},
      {"hello.json", "a.webp", {"--exclude", "sun"}, {.exclude = {"sun"}}},
      {"kaleidoscope.json", "a.png", {"--frame", "9"}, {.frame = 9}},
      {"kaleidoscope.json", "a.gif", {"--frame", "3"}, {.frame = 3}},
      {"hello.json", "a.jpg", {"--chroma", "420"}, {}, {.chroma = 420}},
      {"hello.json", "a.apng"},
      {"hello.json", "a.tga"},
      {"card.json", "a.png", {"--set", "title=Żółć"}, {}, {}, {.set = {{"title", "Żółć"}}}},
  };
  const test::Program program;
  const Renderer renderer = new_renderer();
  for (const auto& [scene, file, flags, drawing, saving, variables] : cases) {
    std::vector<std::string> words{"render", example(scene), "-o", file, "--backend", backend()};
    words.insert(words.end(), flags.begin(), flags.end());
    ASSERT_EQ(program.run(words).err, "");
    // The scene outlives its loader.
    const Scene loaded = Loader().load(example(scene), variables);
    const Picture picture = renderer.render(loaded, drawing);
    picture.save(program / "library" / file, saving);
    EXPECT_TRUE(program.read("library/" + file) == program.read(file)) << scene << " " << file;
    EXPECT_TRUE(text_of(picture.encode(file.substr(2), saving)) == program.read(file)) << scene << " " << file;
  }
}

TEST(Library, DrawsTextWithVariablesIntoStraightRowsFromTheTop) {
  const Scene scene =
      Loader().load_text(swatch, {.set = {{"ink", "#0000ff80"}}, .json = R"({"ink": "red", "wide": 3})"});
  EXPECT_EQ(std::tuple(scene.width(), scene.height(), scene.fps(), scene.frame_count()), std::tuple(4, 2, 10, 20));
  const Picture picture = new_renderer().render(scene);
  std::vector<std::uint8_t> expected{0, 0, 255, 128, 0, 0, 255, 128, 0, 0, 255, 128};
  expected.resize(32);
  EXPECT_TRUE(std::ranges::equal(picture.pixels(), expected));
  EXPECT_EQ(picture.pixel(2, 0), (Pixel{0, 0, 255, 128}));
  EXPECT_TRUE(std::ranges::equal(Picture::decode(picture.encode("PNG")).pixels(), expected));
}

TEST(Library, FindsATextsFilesBesideItsNameAndReadsAChangedOneAgain) {
  const test::Scratch scratch;
  const Loader loader;
  const Renderer renderer = new_renderer();
  for (const Pixel& color : {Pixel{9, 8, 7, 255}, Pixel{200, 0, 0, 255}}) {
    Picture::from_pixels(1, 1, color).save(scratch / "dot.png");
    const Scene scene =
        loader.load_text(R"({"size": [1, 1], "nodes": [{"type": "sprite", "image": "dot.png"}]})", {}, scratch / "s");
    EXPECT_EQ(renderer.render(scene).pixel(0, 0), color);
  }
}

TEST(Library, ComparesAsDiffDoes) {
  const Picture before = Picture::from_pixels(2, 1, std::array<std::uint8_t, 8>{1, 2, 3, 255, 10, 10, 10, 255});
  const Picture after = Picture::from_pixels(2, 1, std::array<std::uint8_t, 8>{1, 2, 3, 255, 10, 15, 10, 255});
  const Comparison exact = Comparer().compare(before, after);
  EXPECT_EQ(std::tuple(exact.passed(), exact.different_pixels(), exact.max_delta()), std::tuple(false, 1, 5));
  const auto passes = [&](const Tolerance& tolerance) { return Comparer(tolerance).compare(before, after).passed(); };
  EXPECT_TRUE(passes({.max_delta = 5}) && passes({.max_pixels = 1}) && passes({.max_ratio = 0.5}) &&
              passes({.preset = "odiff"}) && passes({.threshold = 0.1}) && passes({.ignore = {{1, 0, 1, 1}}}));
  EXPECT_FALSE(passes({.max_delta = 4}) || passes({.max_ratio = 0.4}) || passes({.ignore = {{0, 0, 1, 1}}}));

  const test::Program program;
  before.save(program / "a.png");
  after.save(program / "b.png");
  const Comparison files = Comparer().compare_files(program / "a.png", program / "b.png", program / "ours.png");
  EXPECT_EQ(program.run({"diff", "a.png", "b.png", "-o", "theirs.png"}).out, "failed: " + exact.text() + "\n");
  EXPECT_EQ(files.text(), exact.text());
  EXPECT_EQ(program.read("ours.png"), program.read("theirs.png"));
  EXPECT_EQ(text_of(Comparer().difference(before, after).encode("png")), program.read("theirs.png"));
  EXPECT_TRUE(
      mentions(failure_of([&] { Comparer().compare_files(program / "a.png", program / "b.png", program / "a.png"); }),
               {"overwrite"}));
}

TEST(Library, AnimationsOfDifferentLengthsDoNotPass) {
  const test::Program program;
  const std::string scene = example("hello.json");
  program.run({"render", scene, "--scale", "0.1", "--frames", "0:2", "-o", "two.apng"});
  program.run({"render", scene, "--scale", "0.1", "--frames", "0:3", "-o", "three.apng"});
  const Comparison comparison = Comparer().compare_files(program / "two.apng", program / "three.apng");
  EXPECT_FALSE(comparison.passed());
  EXPECT_EQ(comparison.text(), "expected 2 frames, and found 3");
}

TEST(Library, ThrowsOneErrorWithEveryMistakeAndItsPlace) {
  try {
    Loader().load_text("{\"size\": [1, 1],\n\"fsp\": 1, \"duration\": -1}", {}, "inline.json");
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.fault(), Fault::input);
    ASSERT_EQ(error.diagnostics().size(), 2U);
    EXPECT_EQ(error.diagnostics()[0].place, (Place{"inline.json", 2, 1, "/fsp"}));
  }
  const Scene scene = Loader().load_text(swatch);
  const Picture dot = Picture::from_pixels(1, 1, Pixel{});
  const std::vector<std::pair<std::function<void()>, std::string_view>> cases{
      {[] { Loader().load("absent.json"); }, "absent.json"},
      {[] { Loader().load_text(swatch, {.set = {{"inc", "red"}}}); }, "did you mean \"ink\""},
      {[] { Loader().load_text(swatch, {.set = {{"wide", "very"}}}); }, "Variables::set wide"},
      {[] { Loader().load_text(R"({"size": [1, 1], "variables": {"a": null}})"); }, "give it in Variables::set"},
      {[] { Loader().load_text(swatch, {.json = "[]"}); }, "<variables>:1:1"},
      {[] { Loader({.root = example("art")}).load(example("hello.json")); }, "outside the root"},
      {[] { Renderer({.backend = "metal"}); }, "metal"},
      {[] { Renderer({.device = "1x"}); }, "1x"},
      {[] { Renderer({.backend = "osmesa", .device = "gpu"}).driver(); }, "cannot start OpenGL"},
      {[&] { Renderer().render(scene, {.frame = -1}); }, "frame is -1"},
      {[&] { Renderer().render(scene, {.scale = NAN}); }, "scale is nan"},
      {[&] { Renderer().render(scene, {.scale = 1e6}); }, "limit"},
      {[&] { Renderer().render(scene, {.nodes = {"moon"}}); }, "moon"},
      {[] { Picture::load(example("hello.json")); }, "hello.json"},
      {[] { Picture::from_pixels(2, 1, Pixel{}); }, "take 8 bytes"},
      {[] { Picture::from_pixels(-1, -1, Pixel{}); }, "width is -1"},
      {[&] { dot.pixel(1, 0); }, "outside"},
      {[&] { dot.encode("svg"); }, "svg"},
      {[&] { dot.encode("jpg", {.quality = 0}); }, "quality is 0"},
      {[&] { dot.encode("png", {.matte = "redd"}); }, "redd"},
      {[&] { dot.save("/dev/null/a.png"); }, "/dev/null"},
      {[] { Comparer({.max_ratio = 5}); }, "max_ratio is 5"},
      {[] { Comparer({.preset = "eye"}); }, "eye"},
      {[] { Comparer().compare_files("absent.png", "gone.png"); }, "gone.png"},
  };
  for (const auto& [attempt, words] : cases) EXPECT_TRUE(mentions(failure_of(attempt), {words}));
}

TEST(Library, ThreadsShareEveryHandle) {
  const Loader loader;
  const Renderer shared = new_renderer();
  const Comparer comparer;
  const Scene scene = loader.load(example("kaleidoscope.json"));
  const auto card = [](const Loader& with, int number) {
    return with.load(example("card.json"), {.set = {{"title", std::to_string(number)}}});
  };
  constexpr int count = 4;
  std::vector<Picture> frames;
  std::vector<Picture> cards;
  for (int i = 0; i < count; ++i) {
    frames.push_back(shared.render(scene, {.frame = i, .scale = 0.5}));
    cards.push_back(shared.render(card(Loader(), i), {.scale = 0.25}));
  }
  ASSERT_FALSE(comparer.compare(cards[0], cards[1]).passed());

  const auto mismatches = [&](int thread) {
    const Renderer renderer = thread % 2 == 0 ? shared : new_renderer();
    std::int64_t pixels = 0;
    for (int step = 0; step < count; ++step) {
      const int i = (thread + step) % count;
      pixels += comparer.compare(frames[i], renderer.render(scene, {.frame = i, .scale = 0.5})).different_pixels();
      pixels += comparer.compare(cards[i], renderer.render(card(loader, i), {.scale = 0.25})).different_pixels();
    }
    return pixels;
  };
  std::array<std::future<std::int64_t>, count> threads;
  for (int i = 0; i < count; ++i) threads.at(i) = std::async(std::launch::async, mismatches, i);
  for (std::future<std::int64_t>& thread : threads) EXPECT_EQ(thread.get(), 0);
}

TEST(Library, NeitherPrintsAWarningNorChangesTheEnvironment) {
  const auto variables = [] {
    std::vector<std::string> all;
    for (char** each = environ; *each != nullptr; ++each) all.emplace_back(*each);
    return all;
  };
  const std::vector<std::string> before = variables();
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const Scene scene = Loader({.allow_missing_glyphs = true})
                          .load_text(R"({"size": [9, 9], "nodes": [{"type": "text", "text": "漢"}]})");
  const std::string printed = testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr();
  EXPECT_EQ(printed, "");
  ASSERT_EQ(scene.warnings().size(), 1U);
  EXPECT_TRUE(mentions(scene.warnings()[0].text(), {"U+6F22"}));
  new_renderer().render(scene);
  EXPECT_EQ(variables(), before);
}

}  // namespace
}  // namespace offstage

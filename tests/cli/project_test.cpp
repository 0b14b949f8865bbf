#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "cli/args/command.hpp"
#include "support/failure.hpp"
#include "support/program.hpp"

// The project's own scenes and pages, held to the program.
namespace offstage::test {
namespace {

namespace fs = std::filesystem;

/// In the folder itself: what its sub-folders hold is material for these.
std::vector<std::string> example_scenes() {
  std::vector<std::string> scenes;
  for (const fs::directory_entry& entry : fs::directory_iterator(project_folder() / "scenes")) {
    if (entry.path().extension() == ".json") scenes.push_back(entry.path().string());
  }
  std::sort(scenes.begin(), scenes.end());
  return scenes;
}

void expect_same_bytes_alone_in_sequence_and_with_two_jobs(const std::string& backend) {
  const std::vector<std::string> scenes = example_scenes();
  ASSERT_FALSE(scenes.empty());
  const Program program;
  const auto render = [&](const std::string& folder, const std::vector<std::string>& inputs, const std::string& frames,
                          const std::string& jobs) {
    std::vector<std::string> words{"render", "-o", folder + "/{name}@{frame}.png", "--frames", frames};
    words.insert(words.end(), {"--jobs", jobs, "--backend", backend, "--scale", "0.25"});
    words.insert(words.end(), inputs.begin(), inputs.end());
    const Outcome outcome = program.run(words);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
  };
  // These frames are past the first second, by which time textures have frozen or built up, and trails have wrapped
  // round. Each run reaches frame 38 by other steps.
  render("one", scenes, "30:39", "1");
  render("two", {scenes.rbegin(), scenes.rend()}, "32:39:2", "2");
  for (const std::string& scene : scenes) render("alone", {scene}, "38:39", "2");

  EXPECT_EQ(program.files("two").size(), 4 * scenes.size());
  EXPECT_EQ(program.files("alone").size(), scenes.size());
  for (const fs::path folder : {"two", "alone"}) {
    for (const std::string& name : program.files(folder)) {
      EXPECT_TRUE(program.read(folder / name) == program.read("one/" + name)) << backend << " " << folder / name;
    }
  }
}

TEST(Scenes, AFrameHasTheSameBytesInAnyRunOnEgl) { expect_same_bytes_alone_in_sequence_and_with_two_jobs("egl"); }

TEST(Scenes, AFrameHasTheSameBytesInAnyRunOnOsMesa) {
  if (OFFSTAGE_HAS_OSMESA == 0) GTEST_SKIP() << "This Mesa has no OSMesa";
  expect_same_bytes_alone_in_sequence_and_with_two_jobs("osmesa");
}

// A lone picture has shaders compiled in another way, and other programs than one that comes late in a batch.
TEST(Scenes, ALonePictureHasABatchsBytesWithAColdOrAWarmShaderCache) {
  const Program program;
  std::vector<std::string> batch = example_scenes();
  batch.insert(batch.begin(), {"render", "-o", "batch/{name}.png", "--jobs", "1"});
  ASSERT_EQ(program.run(batch).status, 0);
  for (const fs::path scene : example_scenes()) {
    const RunOptions own_cache{.environment = {{"MESA_SHADER_CACHE_DIR", program / scene.stem()}}};
    for (const char* const cache : {"cold", "warm"}) {
      ASSERT_EQ(program.run({"render", scene, "-o", "alone.png"}, own_cache).status, 0) << scene;
      EXPECT_TRUE(program.read("alone.png") == program.read("batch/" + scene.stem().string() + ".png"))
          << scene << " " << cache;
    }
  }
}

// In a sequence the still sprite is drawn apart from the moving one, and alone they could share a draw call.
TEST(Scenes, ATurnedSpritesEdgeOwesNothingToARoundedNeighbour) {
  const Program program;
  program.write("red.json", R"({"size": [8, 8], "background": "red"})");
  program.write("s.json", R"({"size": [96, 48], "nodes": [
    {"type": "sprite", "image": "red.png", "size": [24, 24], "radius": 6, "rotation": 30, "position": [20, 4]},
    {"type": "sprite", "image": "red.png", "size": [24, 24], "rotation": 40, "position": [60, 4],
     "actions": [{"type": "move", "by": [9, 0], "duration": 1}]}]})");
  ASSERT_EQ(program.run({"render", "red.json", "-o", "red.png"}).status, 0);
  ASSERT_EQ(program.run({"render", "s.json", "--frames", "0:3", "--jobs", "1", "-o", "{frame}.png"}).status, 0);
  ASSERT_EQ(program.run({"render", "s.json", "--frame", "2", "-o", "alone.png"}).status, 0);
  EXPECT_TRUE(program.read("alone.png") == program.read("2.png"));
}

TEST(Scenes, TheArtIsWhatItsScenesDraw) {
  const Program program;
  const fs::path art = project_folder() / "scenes/art";
  for (const fs::directory_entry& entry : fs::directory_iterator(art)) {
    if (entry.path().extension() != ".json") continue;
    const fs::path name = entry.path().filename().replace_extension(".png");
    const Outcome outcome = program.run({"diff", art / "golden" / name, art / name});
    EXPECT_EQ(outcome.status, 0) << name << ": " << outcome.out << outcome.err;
  }
}

/// A command line of the docs as arguments, without the program's name, quotes and a comment.
std::vector<std::string> arguments_of(std::string_view text) {
  std::istringstream line{std::string(text)};
  std::vector<std::string> words;
  for (std::string word; line >> word && word != "#"; words.push_back(word)) std::erase(word, '\'');
  return {words.begin() + 1, words.end()};
}

TEST(Docs, TheCommandsOfTheJobsRun) {
  const Program program;
  fs::create_directory_symlink(project_folder() / "scenes", program / "scenes");
  for (const char* const name : {"docs/cards.md", "docs/thumbnails.md"}) {
    std::istringstream page(program.read(project_folder() / name));
    for (std::string line; std::getline(page, line);) {
      if (!line.starts_with("offstage ")) continue;
      const Outcome outcome = program.run(arguments_of(line));
      EXPECT_EQ(outcome.status, 0) << line;
      EXPECT_EQ(outcome.err, "") << line;
    }
  }
  EXPECT_EQ(program.files("store").size(), 15);
  EXPECT_EQ(program.picture("store/ar/tablet.png").size(), (PixelSize{768, 1024}));
  EXPECT_EQ(program.picture("cards/long.png").size(), (PixelSize{1200, 630}));
  EXPECT_EQ(program.picture("thumbs/card.png").size(), (PixelSize{128, 67}));
}

TEST(Docs, TheSceneReferenceIsCurrent) {
  const Program program;
  EXPECT_TRUE(program.run({"schema", "--format", "markdown"}).out ==
              program.read(project_folder() / "docs/scene-reference.md"))
      << "run: scripts/run schema --format markdown > docs/scene-reference.md";
}

TEST(Docs, TheGuidesScenesLoad) {
  const Program program;
  fs::create_directory_symlink(project_folder() / "scenes/art", program / "art");
  const std::string page = program.read(project_folder() / "docs/scenes.md");
  constexpr std::string_view fence = "```json\n";
  ASSERT_TRUE(mentions(page, {fence}));
  for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    program.write("s.json", page.substr(at, page.find("```", at) - at));
    EXPECT_EQ(program.run({"check", "s.json", "--root", "/"}).err, "");
  }
}

TEST(Docs, EveryFlagIsDescribedAndEveryExampleOfHelpRuns) {
  const Program program;
  fs::create_directory_symlink(project_folder() / "scenes", program / "scenes");
  const std::string page = program.read(project_folder() / "docs/commands.md");
  for (const cli::Command& command : cli::all_commands()) {
    EXPECT_NE(page.find(fmt::format("## {}\n", command.name)), std::string::npos) << command.name;
    for (const cli::Flag& flag : command.flags) EXPECT_NE(page.find(flag.name), std::string::npos) << flag.name;
    for (const cli::Example& example : command.examples) {
      EXPECT_EQ(program.run(arguments_of(example.line)).status, 0) << example.line;
    }
  }
}

}  // namespace
}  // namespace offstage::test

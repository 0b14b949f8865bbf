#include <gtest/gtest.h>

#include <algorithm>

#include "support/failure.hpp"
#include "support/program.hpp"

namespace offstage::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

class Batches : public testing::Test, public Program {
 protected:
  Batches() {
    write("c.json", R"({"size": ["{{width}}", 1], "fps": 1, "duration": "{{seconds}}", "background": "{{color}}",
                        "variables": {"color": "red", "width": 1, "seconds": 1}})");
  }

  /// Renders c.json with that table.
  Outcome cards(std::string_view table, const std::string& output, Names flags = {}) const {
    write("t.csv", table);
    flags.insert(flags.begin(), {"render", "c.json", "--data", "t.csv", "--json", "-o", output});
    return run(flags);
  }

  /// `2x1 0000ff`: the size, and the first pixel.
  std::string look(const std::string& name) const {
    const image::StraightBitmap bitmap = picture(name);
    const image::Rgba8 pixel = bitmap.pixels().front();
    return fmt::format("{}x{} {:02x}{:02x}{:02x}", bitmap.size().width, bitmap.size().height, pixel.red, pixel.green,
                       pixel.blue);
  }

  void paint(const std::string& name, const std::string& color) const {
    ASSERT_EQ(run({"render", "c.json", "--set", "width=2", "--set", "color=" + color, "--scale", "8", "-o", name}).err,
              "");
  }

  static std::string list(const Outcome& outcome, const std::string& key) { return json_at(outcome.json(), key); }
  static std::ptrdiff_t lines(const std::string& text) { return std::ranges::count(text, '\n'); }

  RunOptions no_gl() const { return {.environment = {{"__EGL_VENDOR_LIBRARY_FILENAMES", *this / "none.json"}}}; }
};

TEST_F(Batches, ARowChoosesItsNameSizeAndLength) {
  write("sizes.csv", "width\n2\n3\n");
  write("v.json", R"({"color": "white", "seconds": 1})");
  const Outcome outcome = cards("slug,color,seconds\na/x,blue,2\nb,,\n", "o/{slug}-{width:02}-{row}@{frame}.png",
                                {"--data", "sizes.csv", "--vars", "v.json"});
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(files("o"), (Names{"a/x-02-1@0.png", "a/x-02-1@1.png", "a/x-03-2@0.png", "a/x-03-2@1.png", "b-02-3@0.png",
                               "b-03-4@0.png"}));
  EXPECT_EQ(look("o/a/x-03-2@1.png"), "3x1 0000ff");
  EXPECT_EQ(look("o/b-02-3@0.png"), "2x1 ffffff");
  EXPECT_EQ(list(run({"inspect", "c.json", "--data", "sizes.csv", "--row", "2", "--json"}), "size"), "[3,1]");
}

TEST_F(Batches, ABadNameAnywhereStopsEverything) {
  // Each is the last row's slug, and then a part of the message.
  const std::vector<Names> cases{{"../up", "leads out"},
                                 {"/tmp/up", "leads out"},
                                 {"b/../../up", "out of"},
                                 {"a", "t.csv:2 and t.csv:3"},
                                 {"./a", "both"},
                                 {"a.png/b", "both a file and the folder"},
                                 {"", "empty"},
                                 {"b/", "empty"},
                                 {"\"b\nc\"", "line break"},
                                 {std::string(252, 'b'), "256 bytes, over the limit"}};
  for (const Names& bad : cases) {
    const Outcome outcome = cards("slug,color\na,red\n" + bad[0] + ",red\n", "o/{slug}.png");
    EXPECT_EQ(outcome.status, 2) << bad[0];
    EXPECT_TRUE(outcome.err.starts_with("t.csv:3") && mentions(outcome.err, {bad[1]})) << outcome.err;
    EXPECT_EQ(files(), (Names{"c.json", "t.csv"}));
  }
  EXPECT_TRUE(mentions(cards("slug\na\n", "{slgu}.png").err, {"slgu", "did you mean \"slug\""}));
  EXPECT_TRUE(mentions(cards("slug\na\n", "{fram}.png").err, {"did you mean \"frame\""}));
}

TEST_F(Batches, RowsThatCollideAreToldOfALikelyMistake) {
  EXPECT_TRUE(mentions(cards("slug,color\na,red\nb,red\n", "{{slug}}.png").err, {"single braces"}));
  EXPECT_TRUE(mentions(cards("name,color\na,red\nb,red\n", "o/{name}.png").err, {"write {Name}"}));
  EXPECT_EQ(cards("name,color\na,red\nb,red\n", "o/{Name}.png").err, "");
  EXPECT_EQ(files("o"), (Names{"a.png", "b.png"}));
}

TEST_F(Batches, ARowThatCannotBeReadFailsAlone) {
  for (const std::string table :
       {"color,width\nred,1\nred,1,5\nrde,1\nred\nblue,2\n",
        "\n{\"color\": \"red\"}\n{\"color\"\n{\"color\": \"rde\"}\n7\n{\"color\": \"blue\", \"width\": 2}\n"}) {
    fs::remove_all(*this / "o");
    EXPECT_EQ(cards(table, "o/{row}.png").status, 2);
    EXPECT_FALSE(fs::exists(*this / "o"));
    const Outcome outcome = cards(table, "o/{row}.png", {"--keep-going"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, {"t.csv:3", "t.csv:4", "rde", "t.csv:5"}));
    EXPECT_EQ(files("o"), (Names{"1.png", "5.png"}));
    EXPECT_EQ(look("o/5.png"), "2x1 0000ff");
    EXPECT_EQ(run({"check", "c.json", "--data", "t.csv"}).err, outcome.err);
  }
}

TEST_F(Batches, NoRowOverwritesATableOrALaterRowsPicture) {
  paint("b.png", "red");
  write("c.json", R"({"size": [1, 1], "variables": {"art": ""},
                      "nodes": [{"type": "sprite", "if": "{{art}}", "image": "{{art}}"}]})");
  EXPECT_TRUE(mentions(cards("slug,art\nb,\nc,b.png\n", "{slug}.png").err, {"t.csv:2", "overwrite"}));
  fs::create_symlink("t.csv", *this / "t.png");
  EXPECT_TRUE(mentions(cards("slug,art\nt,\n", "{slug}.png").err, {"overwrite the input \"t.csv\""}));
  EXPECT_EQ(look("b.png"), "16x8 ff0000");
}

TEST_F(Batches, KeepingGoingFinishesTheGoodRows) {
  constexpr std::string_view table = "slug,color\na,red\nb,rde\n../c,red\nd,blue\ne,rde\n";
  EXPECT_EQ(list(cards(table, "o/{slug}.png"), "written"), "[]");
  for (const std::string ending : {"png", "gif"}) {
    const Outcome outcome = cards(table, ending + "/{slug}." + ending, {"--keep-going"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(files(ending), (Names{"a." + ending, "d." + ending}));
    EXPECT_EQ(list(outcome, "failed"),
              R"([{"input":"c.json","row":2},{"input":"c.json","row":3},{"input":"c.json","row":5}])");
  }
  const Outcome checked = run({"check", "c.json", "--data", "t.csv"});
  EXPECT_TRUE(mentions(checked.err, {"t.csv:3", "t.csv:6", "rde"}));
  EXPECT_EQ(lines(checked.err), 2);
}

TEST_F(Batches, WhatIsTheTemplatesIsSaidOnce) {
  const std::string table = "color,seconds\nred,1\nblue,1\nlime,1\n";
  write("c.json", R"({"size": [1, 1], "duration": "{{seconds}}", "variables": {"color": "", "seconds": 1},
                      "nodes": [{"type": "text", "text": "Too large", "size": [1, 1]}]})");
  const Outcome warned = cards(table, "{row}.png");
  EXPECT_TRUE(mentions(warned.err, {"warning", "/nodes/0", "2 more rows"}));
  EXPECT_EQ(lines(warned.err), 1);
  EXPECT_EQ(cards(table, "o/{row}.png", {"--strict"}).status, 2);
  EXPECT_EQ(files("o"), Names{});

  write("c.json", R"({"size": [1, 1], "fsp": 1, "variables": {"color": "", "seconds": 1}})");
  const Outcome failed = cards(table, "{row}.png");
  EXPECT_TRUE(mentions(failed.err, {"c.json:1:18", "2 more rows"}));
  EXPECT_EQ(lines(failed.err), 1);
}

TEST_F(Batches, IncrementalGoesByContent) {
  const auto redrawn = [&](std::string_view table, Names flags = {}) {
    flags.emplace_back("--incremental");
    return list(cards(table, "o/{slug}.apng", flags), "written");
  };
  constexpr std::string_view both = R"(["o/a.apng","o/b.apng"])";
  constexpr std::string_view table = "slug,color,note\nb,blue,x\na,red,y\n";
  EXPECT_EQ(redrawn("slug,color\na,red\nb,red\n"), both);
  EXPECT_EQ(redrawn(table), R"(["o/b.apng"])");
  write("o/a.apng", "meddled with");
  write("o/.offstage/ledger", read("o/.offstage/ledger") + "\ntorn");
  EXPECT_EQ(redrawn(table), R"(["o/a.apng"])");
  EXPECT_EQ(redrawn(table), "[]");
  for (const Names& flags : {Names{"--scale", "2"}, {"--matte", "red"}, {"--frame", "1"}, {"--backend", "egl"}}) {
    EXPECT_EQ(redrawn(table, flags), R"(["o/b.apng","o/a.apng"])") << flags[0];
  }
  EXPECT_LE(lines(read("o/.offstage/ledger")), 6);

  fs::rename(*this / "o", *this / "moved");
  const Outcome idle = run(
      {"render", "c.json", "--data", "t.csv", "-o", "moved/{slug}.apng", "--incremental", "--json", "--backend", "egl"},
      no_gl());
  EXPECT_EQ(idle.status, 0);
  EXPECT_EQ(list(idle, "skipped"), R"(["moved/b.apng","moved/a.apng"])");
}

TEST_F(Batches, ShardsShareOutFilesAndTheirState) {
  constexpr std::string_view table = "slug,seconds\na,3\nb,1\nc,1\n";
  EXPECT_EQ(list(cards(table, "o/{slug}{frame}.png", {"--shard", "1/2", "--incremental"}), "written"),
            R"(["o/a0.png","o/a2.png","o/c0.png"])");
  EXPECT_EQ(list(cards(table, "o/{slug}{frame}.png", {"--shard", "2/2", "--incremental"}), "written"),
            R"(["o/a1.png","o/b0.png"])");
  EXPECT_EQ(list(cards(table, "o/{slug}{frame}.png", {"--incremental"}), "written"), "[]");
  EXPECT_EQ(list(cards(table, "{slug}.apng", {"--shard", "1/2"}), "written"), R"(["a.apng","c.apng"])");
  EXPECT_EQ(cards(table, "{slug}.apng", {"--shard", "4/4"}).status, 0);
  for (const char* const shard : {"0/2", "3/2", "2", "1/0"}) {
    EXPECT_TRUE(mentions(cards(table, "{slug}.png", {"--shard", shard}).err, {"--shard", "I/N"}));
  }
}

TEST_F(Batches, AFolderIsSearchedForScenes) {
  for (const char* const name : {"in/z.json", "in/b/a.JSON", "in/golden/g.json", "in/.git/h.json"}) {
    write(name, R"({"size": [1, 1]})");
  }
  write("in/package.json", R"({"name": "not a scene"})");
  write("in/notes.txt", "{");
  fs::create_directory_symlink("..", *this / "in/b/loop");
  fs::create_directory_symlink("..", *this / "in/up");
  EXPECT_EQ(list(run({"render", "in/", "-o", "{dir}/{name}.png", "--json"}), "written"), R"(["b/a.png","z.png"])");

  write("in/cut.json", "{");
  write("in/golden/package.png", "");
  EXPECT_TRUE(mentions(run({"check", "in"}).err, {"in/cut.json:1", "in/package.json:1"}));
  fs::create_directory(*this / "empty");
  EXPECT_TRUE(mentions(run({"render", "empty", "-o", "a.png"}).err, {"empty", "no scene"}));
  EXPECT_TRUE(mentions(run({"render", "z.png", "-o", "a.png"}).err, {"z.png", "thumbnail"}));
}

TEST_F(Batches, ThumbnailsOfPicturesNeedNoGlAndAreNotTakenAsInputs) {
  paint("in/x/a.png", "blue");
  const auto thumbnails = [&](const std::string& output, Names flags = {}) {
    flags.insert(flags.begin(), {"thumbnail", "in", "--size", "4", "--backend", "egl", "--json", "-o", output});
    return run(flags, no_gl());
  };
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(list(thumbnails("in/small/{dir}/{name}.png"), "written"), R"(["in/small/x/a.png"])");
  }
  EXPECT_EQ(look("in/small/x/a.png"), "4x2 0000ff");
  fs::remove_all(*this / "in/small");
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(list(thumbnails("in/{dir}/{name}-s.png"), "written"), R"(["in/x/a-s.png"])");
  }
  fs::remove(*this / "in/x/a-s.png");
  EXPECT_TRUE(mentions(thumbnails("in/{dir}/{name}.png").err, {"overwrite"}));

  write("in/cut.png", read("in/x/a.png").substr(0, 40));
  const Outcome partly = thumbnails("o/{name}.png", {"--keep-going", "--incremental"});
  EXPECT_EQ(partly.status, 2);
  EXPECT_EQ(list(partly, "failed"), R"([{"input":"in/cut.png","frame":0,"output":"o/cut.png"}])");
  EXPECT_EQ(list(thumbnails("o/{name}.png", {"--keep-going", "--incremental"}), "skipped"), R"(["o/a.png"])");
  paint("in/x/a.png", "lime");
  thumbnails("o/{name}.png", {"--keep-going", "--incremental"});
  EXPECT_EQ(look("o/a.png"), "4x2 00ff00");
}

TEST_F(Batches, AScenesThumbnailIsDrawnAtItsSize) {
  write("s.json", R"({"size": [40, 20], "background": "red",
                      "nodes": [{"type": "rect", "position": [10, 0], "size": [20, 20], "fill": "blue"}]})");
  const auto thumbnail = [&](const std::string& size, const std::string& fit) {
    const Outcome outcome = run({"thumbnail", "s.json", "--size", size, "--fit", fit, "-o", "t.png"});
    return outcome.status == 0 ? look("t.png") : outcome.err;
  };
  EXPECT_EQ(thumbnail("8", "contain"), "8x4 ff0000");
  EXPECT_EQ(thumbnail("99X99", "contain"), "40x20 ff0000");
  EXPECT_EQ(thumbnail("60", "cover"), "60x60 0000ff");
  EXPECT_TRUE(mentions(thumbnail("0x4", "cover"), {"at least 1"}));
  EXPECT_TRUE(mentions(thumbnail("99999", "cover"), {"limit"}));
}

}  // namespace
}  // namespace offstage::test

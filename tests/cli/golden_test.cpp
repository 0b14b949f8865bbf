#include <gtest/gtest.h>

#include <sstream>

#include "golden/record/record.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "support/failure.hpp"
#include "support/program.hpp"

namespace offstage::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string scene(const std::string& nodes, const std::string& keys = "") {
  return R"({"size": [32, 16], )" + keys + R"("nodes": [)" + nodes + "]}";
}

std::string box(int x, const std::string& fill, const std::string& keys = "") {
  return fmt::format(R"({{"type": "rect", {}"position": [{}, 2], "size": [3, 4], "fill": "{}"}})", keys, x, fill);
}

std::string atlas(const std::string& first, const std::string& second) {
  return fmt::format(R"({{"frames": {{"{}": {{"frame": {{"x": 0, "y": 0, "w": 2, "h": 2}}}},
                                      "{}": {{"frame": {{"x": 2, "y": 0, "w": 2, "h": 2}}}}}}, "meta": {{"image": "sheet.png"}}}})",
                     first, second);
}

class Golden : public testing::Test, public Program {
 protected:
  /// Two squares of 2 × 2, side by side.
  void paint(const std::string& name, const std::string& left, const std::string& right) const {
    write(".paint.json",
          fmt::format(
              R"({{"size": [4, 2], "background": "{}", "nodes": [{{"type": "rect", "size": [2, 2], "fill": "{}"}}]}})",
              right, left));
    ASSERT_EQ(run({"render", ".paint.json", "-o", name}).err, "");
  }

  spec::Value test(Words words, int status) const {
    words.insert(words.begin(), {"test", "--json"});
    const Outcome outcome = run(words);
    EXPECT_EQ(outcome.status, status) << outcome.out;
    return outcome.json();
  }

  /// `name=status` for each test.
  std::string statuses(const Words& words, int status) const {
    const spec::Value report = test(words, status);
    std::string all;
    for (const spec::Value& each : report.place_of("tests").items()) {
      all += fmt::format("{}{}={}", all.empty() ? "" : " ", each.place_of("name").string(),
                         each.place_of("status").string());
    }
    return all;
  }

  void approve(const std::string& text) const {
    write("t/s.json", text);
    test({"t/s.json", "--update=all"}, 0);
  }

  /// The nodes and the names of the causes of the scene's failure.
  std::string blame(const std::string& text = "") const {
    if (!text.empty()) write("t/s.json", text);
    const spec::Value failure = test({"t/s.json"}, 1).place_of("tests").items().front();
    std::string all;
    for (const spec::Value& node : failure.place_of("nodes").items()) all += node.string() + ' ';
    all += '|';
    for (const spec::Value& cause : failure.place_of("causes").items()) all += ' ' + cause.place_of("name").string();
    return all;
  }

  /// With other data in the record's chunk, or with no such chunk.
  void replace_record(const std::string& name, const std::string& data) const {
    const std::string before = read(name);
    Bytes file;
    image::append_png_signature(file);
    for (const image::PngChunk& chunk : image::read_png_chunks(as_bytes(before))) {
      if (chunk.type != "ofST") image::append_png_chunk(file, chunk);
      if (chunk.type == "ofST" && !data.empty()) image::append_png_chunk(file, {chunk.type, as_bytes(data)});
    }
    write(name, as_text(file));
  }
};

TEST_F(Golden, OnlyUpdateWritesAndOnlyWhatItIsTold) {
  write("t/a.json", scene(box(0, "red"), R"("test": {"frames": [5, 0, 5]}, )"));
  write("t/sub/b.json", scene(box(0, "#800000")));
  EXPECT_EQ(statuses({"t"}, 1), "a=missing a@5=missing sub/b=missing");
  EXPECT_EQ(statuses({"t", "t/a.json", "--update=changed"}, 1), "a=missing a@5=missing sub/b=missing");
  EXPECT_EQ(files("t").size(), 2);
  test({"t", "--update"}, 0);
  EXPECT_EQ(files("t"), (Words{"a.json", "golden/a.png", "golden/a@5.png", "sub/b.json", "sub/golden/b.png"}));
  EXPECT_EQ(picture("t/sub/golden/b.png").row(2)[0], (image::Rgba8{128, 0, 0, 255}));

  const std::string approved = read("t/sub/golden/b.png");
  write("t/sub/b.json", scene(box(0, "#820000"), R"("test": {"max_delta": 2}, )"));
  EXPECT_EQ(statuses({"t/sub", "--update"}, 0), "b=passed");
  EXPECT_EQ(statuses({"t/sub", "--update=missing", "--max-delta", "1"}, 1), "b=failed");
  EXPECT_EQ(read("t/sub/golden/b.png"), approved);
  EXPECT_EQ(statuses({"t/sub", "--update=all"}, 0), "b=updated");
  EXPECT_NE(read("t/sub/golden/b.png"), approved);

  write("t/sub/b.json", scene(box(0, "blue"), R"("test": {"max_pixels": 5, "ignore": [[0, 0, 1, 16]]}, )"));
  test({"t/sub"}, 1);
  test({"t/sub", "--max-ratio", "0.5"}, 0);
  test({"t/sub", "--ignore", "1,0,1,16"}, 0);
  EXPECT_EQ(statuses({"t", "--shard", "2/2"}, 0), "a@5=passed");
  EXPECT_TRUE(mentions(run({"test", "t", "--update", "all"}).err, {"--update=all"}));
  EXPECT_TRUE(mentions(run({"test", "t", "--update=al"}).err, {"\"al\"", "\"missing\""}));
}

TEST_F(Golden, BlamesOnlyTheNodesThatChanged) {
  const std::string a = box(0, "red");
  const std::string b = box(2, "blue");
  const auto group = [](const std::string& children) { return R"({"type": "group", "children": [)" + children + "]}"; };
  approve(scene(a + "," + b + "," + group(box(8, "red", R"("id": "kid", )") + "," + box(12, "red"))));
  const std::string rest = group(box(8, "red", R"("id": "kid", )") + "," + box(12, "red"));
  EXPECT_EQ(blame(scene(box(20, "lime") + "," + a + "," + b + "," + rest)), "rect at line 1 (/nodes/0) |");
  EXPECT_EQ(blame(scene(b + "," + rest)), "rect at line 1 (/nodes/0) |");
  EXPECT_EQ(blame(scene(b + "," + a + "," + rest)), "rect at line 1 (/nodes/0) |");
  EXPECT_EQ(blame(scene(a + "," + b + "," + group(box(8, "tan", R"("id": "kid", )") + "," + box(12, "red")))), "kid |");
  EXPECT_EQ(blame(scene(box(20, "lime") +
                        R"(, {"fill": "red", /* a */ "size": [3.0, 4], "position": [-0, 2], "type": "rect"},)" + b +
                        "," + group(box(8, "red", R"("id": "kid", )") + "," + box(12, "tan")))),
            "rect at line 1 (/nodes/3/children/1) rect at line 1 (/nodes/0) |");
  EXPECT_EQ(blame(scene(a + "," + b + "," + rest, R"("background": "tan", )")), "| the scene's \"background\"");

  const auto uses = [](const std::string& ink, const std::string& mask) {
    return scene(R"({"type": "use", "id": "u", "def": "d"}, )" +
                     box(8, "red", R"("id": "masked", "mask": )" + box(0, mask) + ","),
                 R"("variables": {"ink": ")" + ink + R"("}, "defs": {"d": {"type": "group", "children": [)" +
                     box(0, "{{ink}}", R"("id": "in", )") + "]}}, ");
  };
  approve(uses("red", "white"));
  EXPECT_EQ(blame(uses("blue", "white")), "u/in | ink");
  EXPECT_EQ(blame(uses("red", "#fff8")), "masked |");

  const auto cards = [](const std::vector<int>& places) {
    std::string nodes;
    for (const int x : places) nodes += fmt::format(R"({{"type": "use", "def": "d", "position": [{}, 0]}},)", x);
    return scene(nodes,
                 R"("defs": {"d": {"type": "group", "children": [)" + box(0, "red", R"("id": "in", )") + "]}}, ");
  };
  approve(cards({8, 16, 24}));
  EXPECT_EQ(blame(cards({0, 8, 16, 24})), "group at line 1 (/nodes/0) d/in |");
}

TEST_F(Golden, BlamesFilesFramesAndTextures) {
  paint("t/sheet.png", "red", "blue");
  paint("t/art/logo.png", "red", "red");
  write("t/ui.json", atlas("a.png", "b.png"));
  const auto text = [](const std::string& ink, const std::string& ground) {
    return scene(R"({"type": "sprite", "id": "a", "atlas": "ui.json", "frame": "a.png"},
                    {"type": "sprite", "id": "b", "atlas": "ui.json", "frame": "b.png", "position": [2, 0]},
                    {"type": "sprite", "id": "one", "image": "art/logo.png", "position": [4, 0]},
                    {"type": "sprite", "id": "two", "image": "art/logo.png", "position": [8, 0]},
                    {"type": "sprite", "id": "screen", "texture": "tv", "position": [16, 0]})",
                 R"("textures": {"tv": {"size": [8, 8], "background": ")" + ground + R"(", "nodes": [)" +
                     box(0, ink, R"("id": "star", )") + "]}}, ");
  };
  approve(text("red", "tan"));
  test({"t/ui.json", "--update"}, 0);
  EXPECT_EQ(blame(text("blue", "tan")), "star |");
  EXPECT_EQ(blame(text("red", "lime")), "screen | texture \"tv\"");

  paint("t/sheet.png", "blue", "red");
  write("t/ui.json", atlas("b.png", "a.png"));
  paint("t/art/logo.png", "red", "lime");
  EXPECT_EQ(blame(text("red", "tan")), "one two | art/logo.png");
  paint("t/art/logo.png", "red", "red");
  paint("t/sheet.png", "lime", "red");
  EXPECT_EQ(blame(), "b | b.png sheet.png ui.json");
  EXPECT_EQ(statuses({"t/ui.json"}, 1), "ui/b=failed ui/a=passed");
}

TEST_F(Golden, BlamesAFontOnlyForTheTextThatIsSetInIt) {
  const auto font = [&](const std::string& name, char letter, int x) {
    write("t/" + name,
          fmt::format("info face=\"{}\" size=2\ncommon lineHeight=2 base=2 pages=1\npage id=0 file=\"page.png\"\n"
                      "char id={} x={} y=0 width=2 height=2 xoffset=0 yoffset=0 xadvance=2 page=0\n",
                      name, int{letter}, x));
  };
  paint("t/page.png", "red", "blue");
  font("first.fnt", 'A', 0);
  font("second.fnt", 'B', 0);
  approve(scene(R"({"type": "text", "id": "a", "text": "A", "color": "white"},
                   {"type": "text", "id": "ab", "text": "AB", "color": "white", "position": [8, 0]})",
                R"("fonts": ["first.fnt", "second.fnt"], )"));
  font("second.fnt", 'B', 2);
  EXPECT_EQ(blame(), "ab | second.fnt");
}

TEST_F(Golden, AnEmitterKeepsItsGoldenWhenItsLifeChanges) {
  const auto emitter = [&](int life) {
    std::string keys = "<key>textureFileName</key><string>dot.png</string>";
    for (const auto& [key, number] : {std::pair{"maxParticles", 9},
                                      {"particleLifespan", life},
                                      {"duration", -1},
                                      {"speed", 50},
                                      {"startParticleSize", 8},
                                      {"finishParticleSize", 8},
                                      {"startColorRed", 1},
                                      {"startColorAlpha", 1},
                                      {"blendFuncSource", 1},
                                      {"blendFuncDestination", 1}}) {
      keys += fmt::format("<key>{}</key><real>{}</real>", key, number);
    }
    write("t/fire.plist", "<plist><dict>" + keys + "</dict></plist>");
  };
  paint("t/dot.png", "white", "white");
  emitter(1);
  EXPECT_EQ(statuses({"t", "--update"}, 0), "fire=updated");
  emitter(2);
  EXPECT_EQ(json_at(test({"t"}, 1).place_of("tests").items().front(), "causes"),
            R"([{"kind":"file","name":"fire.plist","detail":"changed"}])");
}

TEST_F(Golden, TheRecordsFormatsNeverChange) {
  // A TGA of 4 × 2 white pixels: no encoder of ours decides its bytes.
  write("t/sheet.png", std::string("\0\0\2\0\0\0\0\0\0\0\0\0\4\0\2\0\x18\0", 18) + std::string(24, '\xff'));
  write("t/ui.json", atlas("a.png", "b.png"));
  const std::string text = scene(
      box(1, "red",
          R"("id": "r", "visible": true, "mask": )" + box(0, "white") + R"(, "children": [)" + box(4, "tan") + "],") +
          R"(, {"type": "sprite", "atlas": "ui.json", "frame": "b.png"}, {"type": "sprite", "texture": "tv"})",
      R"("textures": {"tv": {"image": "./sheet.png", "nodes": [)" + box(0, "lime") + "]}}, ");
  approve(text);
  const std::string approved = read("t/golden/s.png");
  golden::Record record = golden::find_record(as_bytes(approved)).record.value();
  record.program = "0.0.1";
  record.driver = "abacus";
  // Version 1 of the same.
  constexpr std::string_view pinned =
      R"({"input":"s.json","program":"0.0.1","driver":"abacus","ingredients":[["key","size","8f41af40",[]],)"
      R"(["file","sheet.png","86a4aa37",[]],["texture","tv","2b83dc58",[1]],["file","ui.json","e9205e5d",[]],)"
      R"(["frame","b.png","5343027d",[3,1]]],"uses":[0,2],"nodes":[[0,"nodes","rect","r","1a6d0fd8",[1,2,3,4],[]],)"
      R"([1,"children","rect","","5e3d4833",[5,4,3,4],[]],[0,"nodes","sprite","","2edfbea6",[0,0,2,2],[4]],)"
      R"([0,"nodes","sprite","","7ed1fcd9",[0,0,4,2],[1,2]],[0,"textures/tv/nodes","rect","","fcdd4a59",[0,0,4,2],[]]]})";
  EXPECT_EQ(
      golden::text_of(record),
      R"({"input":"s.json","program":"0.0.1","driver":"abacus","ingredients":[["key","size","8f41af40",[],[32,16]])"
      R"(,["file","sheet.png","86a4aa37",[]],["texture","tv","2b83dc58",[1],{"image":"./sheet.png"}],["file","ui.j)"
      R"(son","e9205e5d",[]],["frame","b.png","5343027d",[3,1]]],"uses":[0,2],"nodes":[[0,"nodes","rect","r","1a6d)"
      R"(0fd8",[1,2,3,4],[],{"fill":"red","id":"r","mask":{"type":"rect","position":[0,2],"size":[3,4],"fill":"whi)"
      R"(te"},"position":[1,2],"size":[3,4],"type":"rect","visible":true},1,[],"",""],[1,"children","rect","","",[)"
      R"(5,4,3,4],[],{"fill":"tan","position":[4,2],"size":[3,4],"type":"rect"},0,[],"",""],[0,"nodes","sprite","")"
      R"(,"",[0,0,2,2],[4],{"atlas":"ui.json","frame":"b.png","type":"sprite"},0,[],"",""],[0,"nodes","sprite","",)"
      R"("",[0,0,4,2],[1,2],{"texture":"tv","type":"sprite"},0,[],"",""],[0,"textures/tv/nodes","rect","","",[0,0,)"
      R"(4,2],[],{"fill":"lime","position":[0,2],"size":[3,4],"type":"rect"},0,[],"",""]]})");

  // The chunk as it is documented: the version, then a zlib stream, here of one stored block.
  std::uint32_t low = 1;
  std::uint32_t high = 0;
  for (const std::uint8_t byte : as_bytes(pinned)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  Bytes data{1, 0x78, 1, 1};
  for (const std::size_t part : {pinned.size(), pinned.size() >> 8U, ~pinned.size(), ~pinned.size() >> 8U})
    data.push_back(static_cast<std::uint8_t>(part));
  data.insert(data.end(), pinned.begin(), pinned.end());
  image::append_big_endian(data, high << 16U | low);
  replace_record("t/golden/s.png", std::string(as_text(data)));
  EXPECT_EQ(blame(std::string(text).replace(text.find("white"), 5, "#fff8")), "r | driver offstage");

  write("t/s.json", text);
  fs::rename(*this / "t", *this / "elsewhere");
  test({*this / "elsewhere/s.json", "--update=all", "--jobs", "1"}, 0);
  EXPECT_TRUE(read("elsewhere/golden/s.png") == approved);
}

TEST_F(Golden, OneWithNoUsableRecordIsStillComparedAndADamagedOneIsAnError) {
  for (const auto& [data, note] :
       {std::pair{"", "has no record"}, {"\3later", "format version 3"}, {"\1{}", "record is damaged"}}) {
    approve(scene(box(0, "red")));
    replace_record("t/golden/s.png", data);
    test({"t"}, 0);
    write("t/s.json", scene(box(0, "blue")));
    const Outcome outcome = run({"test", "t"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(mentions(outcome.out, {"12 pixels", note}));
  }
  write("t/golden/s.png", read("t/golden/s.png").substr(0, 60));
  EXPECT_EQ(statuses({"t", "--update=missing"}, 2), "s=error");
  EXPECT_TRUE(mentions(run({"test", "t"}).err, {"t/golden/s.png: the golden is damaged"}));
  EXPECT_TRUE(mentions(run({"test", "t", "--update"}).err, {"t/golden/s.png: warning:", "replaced"}));
  test({"t"}, 0);
}

TEST_F(Golden, TheCommandOfAFailureAcceptsItAndNoOther) {
  write("rows.csv", "x\n1\n9\n");
  write("t/plain.json", scene(box(0, "red")));
  write("t/sub/card.json", scene(R"({"type": "rect", "size": [2, 2], "position": ["{{x}}", 0], "fill": "{{ink}}"})",
                                 R"("variables": {"x": 0, "ink": "red"}, )"));
  const Words words{"t", "--golden", "g", "--data", "rows.csv", "--set", "ink=blue"};
  const auto accept = [&](std::size_t index) {
    std::istringstream line(test(words, 1).place_of("tests").items()[index].place_of("accept").string());
    Words command;
    for (std::string word; line >> word;) command.push_back(word);
    EXPECT_EQ(run({command.begin() + 1, command.end()}).status, 0) << line.str();
  };
  accept(2);
  EXPECT_EQ(statuses(words, 1), "plain=missing sub/card/1=missing sub/card/2=passed");
  accept(1);
  accept(0);
  test(words, 0);
  EXPECT_EQ(picture("g/sub/card/2.png").row(0)[9], (image::Rgba8{0, 0, 255, 255}));
}

TEST_F(Golden, NoGoldenIsSharedOrLiesOutsideOrReplacesAnInput) {
  paint("t/sheet.png", "red", "blue");
  write("t/ui.json", atlas("../../out.png", "in/b.png"));
  write("t/a.json", scene("", R"("test": {"frames": [0, 5]}, )"));
  write("t/a@5.json", scene(""));
  EXPECT_EQ(statuses({"t", "--update"}, 2), "a=updated t/a@5=error t/a@5#2=error ui/../../out=error ui/in/b=updated");
  EXPECT_EQ(files("t"), (Words{"a.json", "a@5.json", "golden/a.png", "golden/ui/in/b.png", "sheet.png", "ui.json"}));

  const std::string sheet = read("t/sheet.png");
  write("t/sheet.json", scene(R"({"type": "sprite", "image": "sheet.png"})"));
  EXPECT_TRUE(
      mentions(run({"test", "t/sheet.json", "--golden", "t", "--update"}).err, {"t/sheet.png: this is an input"}));
  EXPECT_TRUE(read("t/sheet.png") == sheet);
  write("u/a.json", scene(""));
  EXPECT_EQ(statuses({"t/a.json", "u"}, 1), "t/a=passed a@5=missing u/a=missing");
}

TEST_F(Golden, PruningTakesOnlyWhatIsSurelyAnOrphan) {
  write("rows.csv", "x\n1\n2\n");
  for (const std::string name : {"gone", "broken", "emptied", "card", "old/last"})
    write("t/" + name + ".json", scene(""));
  write("t/card.json", scene("", R"("variables": {"x": 0}, )"));
  write("t/short.json", scene("", R"("test": {"frames": [0, 5]}, )"));
  write("t/odd.scene", scene(""));
  test({"t", "t/odd.scene", "--update"}, 0);
  test({"t/card.json", "--data", "rows.csv", "--update"}, 0);
  paint("t/golden/photo.png", "red", "red");
  write("t/golden/notes.txt", "mine");
  for (const std::string name : {"gone", "old/last"}) fs::remove(*this / ("t/" + name + ".json"));
  write("t/broken.json", "{");
  write("t/emptied.json", "{}");
  write("t/short.json", scene(""));
  write("rows.csv", "x\n1\n");

  EXPECT_EQ(json_at(test({"t/card.json", "--data", "rows.csv"}, 1), "orphans"), R"(["t/golden/card/2.png"])");
  EXPECT_EQ(json_at(test({"t/short.json"}, 1), "orphans"), R"(["t/golden/short@5.png"])");
  test({"t/old", "--prune"}, 2);
  const spec::Value report = test({"t", "--prune", "--update", "--shard", "1/2"}, 2);
  EXPECT_EQ(json_at(report, "orphans"), R"(["t/golden/gone.png","t/golden/short@5.png","t/old/golden/last.png"])");
  EXPECT_TRUE(mentions(json_at(report, "warnings"), {"photo.png"}));
  EXPECT_EQ(files("t/golden"), (Words{"broken.png", "card.png", "card/1.png", "card/2.png", "emptied.png", "notes.txt",
                                      "odd.png", "photo.png", "short.png"}));
}

TEST_F(Golden, AnOrphanWithNoRecordIsListedAndPrunedOnlyIfItsNameIsATests) {
  write("t/s.json", scene("", R"("test": {"frames": [0, 5]}, )"));
  write("t/gone.json", scene(""));
  test({"t", "--update"}, 0);
  for (const std::string name : {"s@5", "gone"}) replace_record("t/golden/" + name + ".png", "");
  write("t/s.json", scene(""));
  fs::remove(*this / "t/gone.json");
  EXPECT_EQ(json_at(test({"t"}, 1), "orphans"), R"(["t/golden/s@5.png","t/golden/gone.png"])");
  test({"t", "--prune"}, 0);
  EXPECT_EQ(files("t/golden"), (Words{"gone.png", "s.png"}));
}

TEST_F(Golden, FlagsChooseFramesAndOrphanNoneOfTheScenesOwn) {
  write("t/s.json", scene("", R"("fps": 10, "test": {"frames": [0, 5]}, )"));
  test({"t", "--update", "--keep-going", "--compression", "small"}, 0);
  EXPECT_EQ(statuses({"t", "--time", "0.5", "--prune"}, 0), "s@5=passed");
  EXPECT_EQ(statuses({"t", "--frames", "0:4:2", "--prune"}, 1), "s=passed s@2=missing");
  EXPECT_TRUE(mentions(run({"test", "t", "--frame", "2"}).out, {"t --frame 2 --update --only s@2"}));
  EXPECT_EQ(files("t/golden"), (Words{"s.png", "s@5.png"}));
}

TEST_F(Golden, NoReportReplacesAFileThatTheSuiteNeeds) {
  write("art/ui.json", atlas("a.png", "b.png"));
  paint("art/sheet.png", "red", "blue");
  const std::string sprite = R"({"type": "sprite", "atlas": "../art/ui.json", "frame": "a.png")";
  write("t/other.json", scene(""));
  approve(scene(sprite + "}"));
  const auto refuses = [&](const std::string& name) {
    const std::string before = read(name);
    return run({"test", "t", "--shard", "1/2", "--junit", name}).status == 2 && read(name) == before;
  };
  for (const std::string name : {"art/ui.json", "art/sheet.png", "t/s.json", "t/golden/s.png"})
    EXPECT_TRUE(refuses(name)) << name;
  write("t/s.json", scene(sprite + R"(, "typo": 1})"));
  EXPECT_TRUE(refuses("art/ui.json"));
  for (int again = 0; again < 2; ++again)
    EXPECT_EQ(run({"test", "t", "--junit", "results"}).err.find("overwrite"), std::string::npos);
}

TEST_F(Golden, ThePageOutlinesAMovedBrushWhereEachPictureHasIt) {
  const auto brush = [](int y) {
    return scene(fmt::format(R"({{"type": "brush", "points": [[2, {0}], [20, {0}]], "spacing": 2, "stamp": {1}}})", y,
                             box(0, "red")));
  };
  approve(brush(3));
  write("t/s.json", brush(8));
  test({"t", "--report", "r.html"}, 1);
  EXPECT_TRUE(mentions(read("r.html"), {R"("bounds":[2,7,18,2],"goldenBounds":[2,2,18,2])"}));
}

TEST_F(Golden, APartOfASuitePrunesNothingOfTheRestFromASharedFolder) {
  for (const std::string name : {"t/top", "t/a/one", "t/a/gone", "u/two"}) write(name + ".json", scene(""));
  test({"t", "u", "--golden", "g", "--update"}, 0);
  test({"t/a", "--golden", "g", "--prune"}, 1);
  EXPECT_EQ(files("g").size(), 4);
  fs::remove(*this / "t/a/gone.json");
  test({"t/top.json", "--golden", "g", "--prune"}, 0);
  EXPECT_EQ(files("g").size(), 4);
  test({"t", "--golden", "g", "--prune"}, 0);
  EXPECT_EQ(files("g"), (Words{"a/one.png", "top.png", "two.png"}));
}

}  // namespace
}  // namespace offstage::test

#include <gtest/gtest.h>

#include <limits>
#include <thread>

#include "assets/library.hpp"
#include "spec/field_table.hpp"
#include "spec/json.hpp"
#include "support/failure.hpp"
#include "support/scratch.hpp"

namespace offstage::spec {
namespace {

using namespace std::string_view_literals;
using test::failure_of;
using test::mentions;

Document parsed(std::string_view text) { return parse_json(as_bytes(text), "a.json"); }

struct Kite {
  int tails = 1;
  Color color;
  Lengths position;
  std::vector<Kite> others;

  static const FieldTable<Kite>& table() {
    static const FieldTable<Kite> table(
        "Kite", "",
        {field<&Kite::tails>("tails", "").required().at_least(1).up_to_limit(9), field<&Kite::color>("color", ""),
         field<&Kite::position>("position", ""), field<&Kite::others>("others", "")});
    return table;
  }
};

Kite kite_of(std::string_view text) {
  const Document document = parsed(text);
  Reader reader(document);
  refuse_repeated_keys(reader, document.root);
  Kite kite;
  read(reader, document.root, kite);
  reader.finish();
  return kite;
}

std::string kite_failure(std::string_view text) {
  return failure_of([&] { kite_of(text); });
}

TEST(Json, UntidyTextGivesTheCleanValue) {
  for (const std::string_view text :
       {R"({"a": [1, "//"]})"sv, "\xEF\xBB\xBF{\"a\":\r\n[1.0,\t\"//\"]}\r\n"sv, R"({"a": [1, "\u002f/",],})"sv,
        "// it's \"odd\r{/* , */\"a\": [1e0, \"//\", /**/ ] // ]\n} // end"sv,
        "\xFF\xFE{\0\"\0a\0\"\0:\0[\0001\0,\0\"\0/\0/\0\"\0]\0}\0"sv,
        "\xFE\xFF\0{\0\"\0a\0\"\0:\0[\0001\0,\0\"\0/\0/\0\"\0]\0}"sv}) {
    EXPECT_EQ(write_json(parsed(text).root), R"({"a":[1,"//"]})") << text;
  }
}

TEST(Json, BrokenTextIsPlacedAndExplained) {
  const std::string deep(257, '[');
  for (const auto& [text, place, advice] :
       std::initializer_list<std::array<std::string_view, 3>>{{" \n", "a.json:1:1", "empty"},
                                                              {"{\"a\": 1\n \"b\": 2}", "a.json:2:2", "comma missing"},
                                                              {"{'a': 1}", "a.json:1:2", "plain double quotes"},
                                                              {"{a: 1}", "a.json:1:2", "need double quotes"},
                                                              {R"(["art\pic"])", "a.json:1:2", "backslash"},
                                                              {"[\"caf\xE9\"]", "a.json:1:2", "UTF-8"},
                                                              {"```json\n{}\n```", "a.json:1:1", "Markdown fence"},
                                                              {"[-Infinity]", "a.json:1:2", "finite"},
                                                              {"[True]", "a.json:1:2", "write true"},
                                                              {"[1, .5]", "a.json:1:5", "digit before"},
                                                              {"# note\n{}", "a.json:1:1", "comment starts with //"},
                                                              {"[1, 2", "a.json:1:6", "cut off"},
                                                              {"[1] /* x", "a.json:1:5", "never closed"},
                                                              {"[1]\0[2]"sv, "a.json:1:4", "zero byte"},
                                                              {"[,]", "a.json:1:", "not valid JSON"},
                                                              {"[1,,]", "a.json:1:", "not valid JSON"},
                                                              {"[1e999]", "a.json:1:2", "overflow"},
                                                              {deep, "a.json:1:257", "limit of 256"}}) {
    EXPECT_TRUE(mentions(failure_of([&] { parsed(text); }), {place, advice}));
  }
}

TEST(Json, IsWrittenValidWhateverItHolds) {
  EXPECT_EQ(
      write_json(Value::array({"\"\\\n\x01é\xFF", -0.0, 0.1, 1e6, std::numeric_limits<double>::infinity(), true})),
      "[\"\\\"\\\\\\n\\u0001é\uFFFD\",0,0.1,1000000,null,true]");
  EXPECT_EQ(write_json(parsed(R"({"b": [1, 2], "a": [{}, []]})").root, Layout::indented),
            "{\n  \"b\": [1, 2],\n  \"a\": [\n    {},\n    []\n  ]\n}");
}

TEST(FieldTable, ReadsMembersAndKeepsDefaults) {
  const Kite kite =
      kite_of(R"({"tails": 3.0, "position": [4, " 25 %"], "others": [{"tails": 2, "color": [1, 0.5, 0]}]})");
  EXPECT_EQ(kite.tails, 3);
  EXPECT_EQ(kite.color, Color{});
  EXPECT_EQ(resolve(kite.position, {100, 40}), (Vec2{4, 10}));
  EXPECT_EQ(kite.others.at(0).color, (Color{1, 0.5, 0, 1}));
}

TEST(FieldTable, CountsCharactersAndEveryKindOfLineEnd) {
  for (const std::string_view end : {"\n", "\r\n", "\r"}) {
    EXPECT_EQ(
        kite_failure(fmt::format(R"({{"tails": 1,{0}/* é{0}é */ "others": [{{"tails": 1}}, {{"tails":0}}]}})", end)),
        "a.json:3:40: /others/1/tails: must be at least 1, not 0");
  }
}

TEST(FieldTable, TellsEveryMistakeOnceInTheFilesOrder) {
  EXPECT_EQ(kite_failure(R"({"others": [{}], "tials": 1, "color": "red", "color": "red"})"),
            "a.json:1:13: /others/0: \"tails\" is required\n"
            "a.json:1:18: /tials: unknown key; did you mean \"tails\"?\n"
            "a.json:1:46: /color: the key \"color\" is repeated");
  for (const auto& [text, expected] : std::initializer_list<std::array<std::string_view, 2>>{
           {R"({"tails": 1.5})", "expected a whole number, not 1.5"},
           {R"({"tails": 10})", "10 is over the limit of 9"},
           {R"({"a/b~": 1})", R"(/a~1b~0: unknown key; the keys here include "tails", "color")"},
           {R"({"y": 1})", R"(did you mean "position"?)"},
           {R"({"position": ["5px", 0]})", "/position/0: expected a number or a share"},
           {R"({"color": [255, 128, 0]})", "/color: a colour's numbers run from 0 to 1"},
           {"[]", R"(expected an object with "tails")"}}) {
    EXPECT_TRUE(mentions(kite_failure(text), {expected}));
  }
}

class Assets : public testing::Test, public test::Scratch {
 protected:
  /// Each file counts as 10,000 bytes, so two fit.
  std::string text_of(const std::filesystem::path& name, std::string_view recipe = "text") {
    const auto decode = [](ByteView bytes, const Digest& /*digest*/) {
      return assets::Library::Decoded{std::make_shared<const std::string>(bytes.begin(), bytes.end()), 10'000};
    };
    return *library_.load<std::string>(*this / name, recipe, decode).content;
  }
  std::int64_t reads() const { return library_.reads(); }

 private:
  assets::Library library_{25'000};
};

TEST_F(Assets, AreReadOnceForAllThreadsAndNames) {
  write("a", "one");
  std::filesystem::create_symlink("a", *this / "link");
  {
    std::vector<std::jthread> threads;
    for (const char* name : {"a", "./a", "link", "a"})
      threads.emplace_back([this, name] { EXPECT_EQ(text_of(name), "one"); });
  }
  EXPECT_EQ(reads(), 1);
  text_of("a", "another recipe");
  EXPECT_EQ(reads(), 2);
}

TEST_F(Assets, AreReadAgainWhenChanged) {
  const auto written = std::filesystem::last_write_time(write("a", "one"));
  EXPECT_EQ(text_of("a"), "one");
  std::filesystem::last_write_time(write("a", "two"), written);
  EXPECT_EQ(text_of("a"), "two");
}

TEST_F(Assets, DropWhatWasUsedLongestAgo) {
  for (const char* name : {"a", "b", "c"}) write(name, name);
  for (const char* name : {"a", "b", "a", "c", "a", "c"}) EXPECT_EQ(text_of(name), name);
  EXPECT_EQ(reads(), 3);
  text_of("b");
  EXPECT_EQ(reads(), 4);
}

TEST_F(Assets, ThatCannotBeReadAreNamedWithAHint) {
  write("art/hero.png", "");
  for (const auto& [name, expected] :
       std::initializer_list<std::array<std::string_view, 2>>{{"art", "it is a folder"},
                                                              {"art/Hero.PNG", R"(did you mean "hero.png"?)"},
                                                              {"art/hero", R"(did you mean "hero.png"?)"},
                                                              {"art\\hero.png", "write / between folders"},
                                                              {"https://host.invalid/a.png", "only local files"},
                                                              {"gone/a.png", "No such file"}}) {
    EXPECT_TRUE(mentions(failure_of([&] { text_of(name); }), {name, expected}));
  }
}

}  // namespace
}  // namespace offstage::spec

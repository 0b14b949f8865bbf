#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <pugixml.hpp>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "base/strings/base64.hpp"
#include "base/strings/printable.hpp"
#include "golden/reports/failure_folder.hpp"
#include "golden/reports/html_report.hpp"
#include "golden/reports/text_reports.hpp"
#include "image/codec/encode.hpp"
#include "support/program.hpp"

namespace offstage::golden {
namespace {

using Strings = std::vector<std::string>;
using test::json_at;

constexpr std::string_view untidy = "a<b>&\"'|`\x1b[2J\n\xff é</script>";
constexpr std::string_view untidy_shown = R"(a<b>&"'|`\x1b[2J\x0a\xff é</script>)";

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

TestResult failure(std::string_view name) {
  return {.name = std::string(name),
          .status = Status::failed,
          .input = "t/my menu.json",
          .golden = "t/golden/menu.png",
          .comparison = image::Comparison{{8, 8}, {8, 8}, 4, 0, 9, {1, 2, 2, 2}},
          .nodes = {{"logo", Change::changed}, {"tip", Change::removed}, {"back", Change::changed}},
          .causes = {{Cause::Kind::file, "logo.png", "changed"}},
          .accept = {"offstage", "test", "t/my menu.json", "--update"}};
}

Results one_of_each() {
  return {.tests = {failure("menu"),
                    {.name = "same"},
                    {.name = "new", .status = Status::missing, .golden = "t/golden/new.png"},
                    {.name = "fresh", .status = Status::updated},
                    {.name = "broken", .status = Status::error, .error = bad_input("no size")}},
          .orphans = {"t/golden/old.png"}};
}

TEST(Printable, EscapesOnlyWhatWouldGarbleALine) {
  EXPECT_EQ(printable(untidy), untidy_shown);
  EXPECT_EQ(printable("日本 \\ \uFFFD"), "日本 \\ \uFFFD");
  EXPECT_EQ(printable("\u009b\u2028\uFFFF\xe6\x97"), R"(\xc2\x9b\xe2\x80\xa8\xef\xbf\xbf\xe6\x97)");
}

TEST(Printable, ShReadsALineBackAsItsWords) {
  const test::Program here;
  const Strings words{"plain@1", "",     "two words",         "it's",      "$HOME *",
                      "~",       "a\\b", std::string(untidy), "\001f\\n'", "end\n"};
  here.write("print.sh", "printf '[%s]' " + shell_line(words));
  const std::string command = "cd " + shell_line(Strings{here.folder().string()}) + " && sh print.sh > out";
  ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(cert-env33-c,concurrency-mt-unsafe): a shell is the judge.
  std::string expected;
  for (const std::string& word : words) expected += "[" + word + "]";
  EXPECT_EQ(here.read("out"), expected);
}

TEST(TerminalReport, GivesEachFailureItsCauseAndCommand) {
  const Results results = one_of_each();
  EXPECT_EQ(terminal_report(results), "failed   menu: " + image::describe(results.tests[0].comparison.value()) + R"(
         nodes logo, back changed
         node tip removed
         logo.png changed
         to accept: offstage test 't/my menu.json' --update
missing  new: there is no t/golden/new.png
updated  fresh
error    broken
orphan   t/golden/old.png
         no test makes an orphan any more; if that is right, delete it with --prune
1 error, 1 failed, 1 missing, 1 updated, 1 passed, 1 orphan
)");
  TestResult crowded = failure(untidy);
  crowded.nodes.assign(20, {"n"});
  const std::string text = terminal_report({.tests = {crowded}});
  EXPECT_TRUE(holds(text, untidy_shown) && holds(text, "n and 12 more changed")) << text;
}

TEST(JsonReport, CountsAMissingGoldenAsFailed) {
  const spec::Value report = json_report(one_of_each());
  EXPECT_EQ(json_at(report, "passed") + json_at(report, "failed") + json_at(report, "errored"), "121");
  EXPECT_EQ(json_at(report, "orphans"), R"(["t/golden/old.png"])");
  const spec::Value& first = report.find("tests")->items()[0];
  EXPECT_EQ(json_at(first, "nodes"), R"(["logo","tip","back"])");
  EXPECT_EQ(json_at(first, "causes"), R"([{"kind":"file","name":"logo.png","detail":"changed"}])");
}

TEST(JunitReport, ParsesAndItsCountsMatchItsCases) {
  Results results = one_of_each();
  results.tests.push_back(failure(untidy));
  results.errors.push_back(bad_input("]]> {}", untidy));
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(junit_report(results).c_str()));
  const pugi::xml_node suite = document.child("testsuites").child("testsuite");
  for (const auto& [count, path, expected] :
       {std::tuple{"tests", "testcase", 8U}, {"failures", "*/failure", 4U}, {"errors", "*/error", 2U}}) {
    EXPECT_EQ(suite.attribute(count).as_uint(), expected) << count;
    EXPECT_EQ(suite.select_nodes(path).size(), expected) << count;
  }
  EXPECT_EQ(suite.select_node("testcase[6]/@name").attribute().value(), untidy_shown);
  EXPECT_TRUE(holds(suite.child("testcase").child_value("failure"), "logo.png changed"));
}

TEST(MarkdownReport, KeepsNamesInCodeSpans) {
  const std::string text = markdown_report({.tests = {failure("a|`b` @c\n#"), failure("d\\|e")}, .orphans = {"```"}});
  EXPECT_TRUE(holds(text, "\n| `` a\\|`b` @c\\x0a# `` | failed |")) << text;
  EXPECT_TRUE(holds(text, "\n| `d\\ \\|e` | failed |")) << text;
  EXPECT_TRUE(holds(text, "\n````\n```\n````\n")) << text;
  EXPECT_TRUE(holds(text, "\n```\noffstage test 't/my menu.json' --update\n```\n")) << text;
}

TEST(MarkdownReport, FitsInACommentAndSaysWhatItLeavesOut) {
  Results results;
  for (int i = 0; i < 3000; ++i) {
    const std::string name = std::string(i % 500, '`') + std::to_string(i);
    results.tests.push_back(failure(name));
    results.tests.back().accept.push_back(name);
    results.tests.push_back({.name = name, .status = Status::updated});
    results.orphans.emplace_back(name);
    results.errors.push_back(bad_input("{}", name));
    results.warnings.push_back({.message = name});
  }
  const std::string text = markdown_report(results);
  EXPECT_LT(text.size(), 65'536U);
  const std::string table = text.substr(0, text.find("###"));
  const auto rows = std::ranges::count(table, '|') / 5 - 2;
  EXPECT_TRUE(rows > 50 && holds(table, fmt::format("\n{} more left out", 3000 - rows))) << rows;
}

/// A PNG that hardly compresses.
Bytes noisy_png(int side) {
  image::Bitmap bitmap({side, side});
  std::minstd_rand random(static_cast<unsigned>(side));
  for (image::Rgba8& pixel : bitmap.pixels()) pixel = {static_cast<std::uint8_t>(random() >> 8U), 0, 0, 255};
  image::Encoder encoder;
  const ByteView file = encoder.encode(bitmap, {});
  return {file.begin(), file.end()};
}

TEST(HtmlReport, HoldsItsPicturesAndNoNameAsMarkup) {
  const test::Program here;
  HtmlReport report;
  report.add(failure(untidy), {.expected = noisy_png(8), .actual = noisy_png(9)});
  report.write_page(here / "r.html", {.tests = {{.name = "same"}, failure(untidy)}});
  const std::string page = here.read("r.html");
  EXPECT_TRUE(holds(page, ">data:image/png;base64," + to_base64(noisy_png(8)) + "<"));
  EXPECT_TRUE(holds(page, "é\\u003c/script>") && !holds(page, "a<b>") && !holds(page, "<!--"));
}

TEST(HtmlReport, LeavesOutTheLargestPicturesInWhateverOrderTheyCome) {
  const test::Program here;
  std::vector<int> sides{10, 20, 30, 40};
  Results results;
  for (const int side : sides) results.tests.push_back(failure(std::to_string(side)));
  const PageBudget budget{.in_all = noisy_png(10).size() + noisy_png(20).size()};
  do {
    HtmlReport report;
    for (const int side : sides) report.add(failure(std::to_string(side)), {.actual = noisy_png(side)});
    ASSERT_EQ(report.write_page(here / "r.html", results, budget), 2U);
    const std::string page = here.read("r.html");
    ASSERT_TRUE(holds(page, to_base64(noisy_png(20))) && !holds(page, to_base64(noisy_png(30))));
    ASSERT_TRUE(holds(page, "\"leftOut\":true"));
  } while (std::ranges::next_permutation(sides).found);
}

/// Two folders whose pictures `x/one.png` and `two.png` differ.
class Reports : public testing::Test, public test::Program {
 protected:
  void SetUp() override {
    write("red.json", R"({"size": [2, 2], "background": "red"})");
    write("blue.json", R"({"size": [2, 2], "background": "blue"})");
    ASSERT_EQ(run({"render", "red.json", "blue.json", "-o", "{name}.png"}).status, 0);
    for (const std::string name : {"x/one.png", "two.png"}) {
      write("a/" + name, read("red.png"));
      write("b/" + name, read("blue.png"));
    }
  }
};

TEST_F(Reports, FailuresReplaceTheLastRunsAndNothingElse) {
  ASSERT_EQ(run({"diff", "a", "b", "--failures", "f"}).status, 1);
  EXPECT_EQ(files("f").size(), 7U);
  EXPECT_EQ(run({"diff", "f/x/one.png.expected.png", "red.png"}).status, 0);
  EXPECT_EQ(run({"diff", "f/x/one.png.actual.png", "blue.png"}).status, 0);

  write("f/mine.actual.png", read("red.png"));
  write("f/copy.png", read("f/two.png.actual.png"));
  const test::Outcome clean = run({"diff", "a", "a", "--failures", "f"});
  EXPECT_EQ(clean.out + clean.err, "2 passed\n");
  EXPECT_EQ(files("f"), (Strings{"copy.png", "mine.actual.png", "results.json"}));
  EXPECT_FALSE(std::filesystem::exists(folder() / "f/x"));

  write("f/two.png.actual.png", "mine");
  const test::Outcome blocked = run({"diff", "a", "b", "--failures", "f"});
  EXPECT_TRUE(blocked.status == 2 && holds(blocked.err, "f/two.png.actual.png")) << blocked.err;
  EXPECT_EQ(read("f/two.png.actual.png"), "mine");
}

TEST_F(Reports, NoNameLeadsOutOfTheFailuresOrMeetsAnother) {
  FailureFolder failures(folder() / "deep/f");
  const Strings names{"../up", "/root", "a:b", "a?b", "a_b", std::string(300, 'n'), std::string(301, 'n'), "a\nb"};
  for (const std::string& name : names) failures.add(name, {.actual = read_file(folder() / "red.png")});
  EXPECT_EQ(files("deep/f").size(), names.size());
  EXPECT_EQ(files("deep").size(), names.size());
}

TEST_F(Reports, AreWrittenDespiteErrorsAndTheHighestStatusWins) {
  write("b/two.png", "not a picture");
  const Strings words{"diff", "a", "b", "--json", "--report", "r/r.HTML", "--report", "r/r.md", "--junit", "r/r.xml"};
  const test::Outcome outcome = run(words);
  EXPECT_TRUE(outcome.status == 2 && holds(outcome.err, "b/two.png")) << outcome.err;
  EXPECT_EQ(json_at(outcome.json(), "failed"), "1");
  EXPECT_EQ(files("r"), (Strings{"r.HTML", "r.md", "r.xml"}));
  EXPECT_TRUE(holds(read("r/r.HTML"), "data:image/png;base64,iVBOR"));

  EXPECT_EQ(run({"diff", "a", "a", "--junit", "/dev/full", "--report", "late.md"}).status, 3);
  EXPECT_TRUE(holds(read("late.md"), "2 passed"));
}

TEST_F(Reports, ABrokenTemplateIsNotRepeatedForEveryRow) {
  std::string rows = "n\n";
  for (int row = 0; row < 50; ++row) rows += "1\n";
  write("rows.csv", rows);
  write("card.json", R"({"size": [2, 2], "variables": {"n": 0}, "backgrund": "red"})");
  const test::Outcome outcome = run({"test", "card.json", "--data", "rows.csv"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_LE(std::ranges::count(outcome.err, '\n'), 20);
  EXPECT_TRUE(holds(outcome.err, "backgrund") && holds(outcome.err, " more rows)")) << outcome.err;
}

TEST_F(Reports, ABadNameIsRefusedBeforeTheRun) {
  for (Strings words : {Strings{"--report", "r.txt"},
                        {"--junit", "a"},
                        {"--junit", ""},
                        {"--junit", "red.png"},
                        {"--report", "r.md", "--junit", "./r.md"},
                        {"--failures", "red.json"}}) {
    words.insert(words.begin(), {"diff", "red.png", "blue.png"});
    const test::Outcome outcome = run(words);
    EXPECT_TRUE(outcome.status == 2 && outcome.out.empty() && holds(outcome.err, words.back())) << outcome.err;
  }
  EXPECT_EQ(run({"diff", "a", "b", "--junit", "a/two.png"}).status, 2);
  EXPECT_EQ(read("a/two.png"), read("red.png"));
}

}  // namespace
}  // namespace offstage::golden

#include "data/table.hpp"

#include <gtest/gtest.h>

#include <array>

#include "data/variables.hpp"
#include "spec/json.hpp"
#include "support/failure.hpp"

namespace offstage::data {
namespace {

using namespace std::string_literals;
using test::failure_of;
using test::mentions;

spec::Document parsed(const std::string& json, const std::string& name = "s.json") {
  return spec::parse_json(as_bytes(json), name);
}

Variables declaring(const std::string& json) { return Variables(parsed(R"({"variables": )" + json + "}")); }

Sources with_table(const std::string& text, const Variables& variables, const std::string& name = "t.csv") {
  return {.tables = {read_table(as_bytes(text), name, variables.names())}};
}

std::string row_of(const Variables& variables, const Sources& sources, std::size_t row) {
  try {
    const Values values = variables.values(sources, row);
    spec::Value list = spec::Value::array();
    for (const std::string_view each : values.names()) list.push(values.find(each)->to_value(0));
    return spec::write_json(list);
  } catch (const Error& error) {
    return error.what();
  }
}

/// The values of each row, as `[a,b][c,d]`, with errors in their places.
std::string rows_of(const std::string& text, const std::string& name = "t.csv",
                    const std::string& declared = R"({"slug": null, "width": 9})") {
  try {
    const Variables variables = declaring(declared);
    const Sources sources = with_table(text, variables, name);
    std::string all;
    for (std::size_t row = 0; row < sources.combinations(); ++row) all += row_of(variables, sources, row);
    return all;
  } catch (const Error& error) {
    return error.what();
  }
}

std::string utf16(std::u16string_view text) { return {reinterpret_cast<const char*>(text.data()), 2 * text.size()}; }

TEST(Table, UntidyFilesGiveTheCleanResult) {
  for (const std::string& text : {
           "slug,width\n007,1.5\né€,\n"s,
           "\xEF\xBB\xBFSlug;WIDTH\r\n\"007\";1,5\r\n;\r\né€;\r\n"s,
           "slug,width\r007,1.5\ré€,"s,
           utf16(u"\uFEFFslug\twidth\r\n007\t1.5\r\né€\t\r\n"),
           "slug,note,width,Note\n\u00A0007 \u00A0,a,1.5,b\né€,,\u00A0,\n"s,
           "sep=|\nslug|width\n007|1.5\né€|\n"s,
           "Posts, \"May\n\n slug ; width ;;\n007; 1,5;;\né€;\n"s,
           "Posts,,\nExported,today,\n,slug,width\n,=\"007\",\"1,5\"\n,é€,\n\n,,\n"s,
           "note,width,slug\n\"a,\n\"\"b\"\"\",1.5,007\n,,é€,,"s,
           R"([{"slug": "007", "width": 1.5}, {"Slug": "é€", "width": null},])"s,
           "{\"width\": \"1.5\", \"slug\": \"007\"}\r\n\r\n// note\n{\"slug\": \"é€\"}"s,
       }) {
    EXPECT_EQ(rows_of(text), R"(["007",1.5]["é€",9])") << text;
  }
  EXPECT_EQ(rows_of("slug\nHello, world\n\"a\r\nb\""), R"(["Hello, world",9]["a\nb",9])");
  EXPECT_EQ(rows_of("Posts\n\nslug\nx\n"), R"(["x",9])");
  EXPECT_EQ(rows_of("slug\twidth\n\"a\" b\t1\n"), R"(["\"a\" b",1])");
  EXPECT_EQ(rows_of("Full Name,GRÖßE\na,b", "t.csv", R"({"full_name": "", "größe": ""})"), R"(["a","b"])");
  EXPECT_EQ(rows_of(R"([{"slug": 19.90}, {"slug": 12345678901234567890}])"),
            R"(["19.90",9]["12345678901234567890",9])");
}

TEST(Table, WhatIsAmbiguousIsNamedWithItsLine) {
  EXPECT_TRUE(mentions(rows_of("slug,width,Slug\na,1,b"), {"t.csv:1:12", "repeated", "1 and 3"}));
  EXPECT_TRUE(
      mentions(rows_of("slug,width\n\"a\nb\",1\nc,1,5\nd\n"), {"t.csv:4:5", "3 cells", "t.csv:5:1", "1 cell,"}));
  EXPECT_TRUE(mentions(rows_of("slug,width\na,1\nslug,width\n"), {"t.csv:3", "repeats the header"}));
  EXPECT_TRUE(mentions(rows_of("slug,width\na,1\n\"b,2\nc,3\n"), {"t.csv:3:1", "never closed"}));
  EXPECT_TRUE(mentions(rows_of("slug,width\n\"b,2\n\"c\",3\n"), {"t.csv:2:1", "quote"}));
  EXPECT_TRUE(mentions(rows_of("slug,width,\nHello, 1,2\n"), {"t.csv:2:10", "column 3", "no header"}));
  EXPECT_TRUE(mentions(rows_of(",slug,width\n0,a,2\n"), {"t.csv:2:1", "column 1", "no header"}));
  EXPECT_TRUE(mentions(rows_of("slug\twidth\n\"Big\t1\nplain\t2\n12 inch\"\t3\n"), {"t.csv:2:1", "a tab and a line"}));
  EXPECT_EQ(rows_of("slug\twidth\n\"a\tb\"\t1\n\"c\nd\"\t2\n"), R"(["a\u0009b",1]["c\nd",2])");
  EXPECT_TRUE(mentions(rows_of("PK\3\4...", "t.xlsx"), {"t.xlsx", "workbook"}));
  EXPECT_TRUE(mentions(rows_of("```csv\nslug\na\n```"), {"Markdown"}));
  EXPECT_TRUE(mentions(rows_of("slug,width\n"), {"no rows"}));
  EXPECT_TRUE(mentions(rows_of(";;\n"), {"empty"}));
  EXPECT_TRUE(mentions(rows_of("{\"slug\": \"a\"}\n\n{\"slug\" 1}\n7", "t.jsonl"), {"t.jsonl:3:9", "t.jsonl:4:1"}));
  EXPECT_TRUE(mentions(rows_of("{\n\"rows\": []}", "t.json"), {"t.json:1:1", "list of objects"}));
}

TEST(Table, AnEncodingIsNeverGuessed) {
  EXPECT_TRUE(mentions(rows_of("slug\r\né\r\né \xA3ukasz\n"), {"t.csv:3:3", "not UTF-8", "--encoding"}));
  EXPECT_TRUE(mentions(rows_of("slug\na\xC3"), {"t.csv:2:2", "--encoding"}));
  EXPECT_TRUE(mentions(rows_of("slug\n\xED\xA0\x80"), {"t.csv:2:1", "--encoding"}));
  EXPECT_TRUE(mentions(rows_of(utf16(u"slug\na")), {"t.csv:1:2", "--encoding"}));
  EXPECT_TRUE(mentions(rows_of(utf16(u"\uFEFFslug\na") + '\n'), {"t.csv:2:2", "not UTF-16"}));

  const auto cell = [](const std::string& bytes, const std::string& encoding) {
    return std::string(read_table(as_bytes(bytes), "t.csv", {}, encoding).cell(0, 0).text);
  };
  EXPECT_EQ(cell("slug\n\xA3ukasz", "windows-1250"), "Łukasz");
  EXPECT_EQ(cell("slug\n\x95\x5C\x83\x7C", "cp932"), "表ポ");  // Their second bytes are ASCII's \ and |.
  EXPECT_EQ(cell("slug\n\xF9\xEC\xE5\xED", "cp1255"), "שלום");
  EXPECT_EQ(cell(utf16(u"slug\né"), "UTF-16LE"), "é");
  EXPECT_EQ(cell("\xFF\xFE\0\0a\0\0\0\n\0\0\0\xE9\0\0\0"s, "UTF-32"), "é");
  EXPECT_EQ(cell("\uFEFFslug\né", "windows-1250"), "é");
  EXPECT_EQ(cell("slug\n" + std::string(5000, '\x80'), "cp1252").size(), 5000 * "€"s.size());
  EXPECT_TRUE(mentions(failure_of([&] { cell("slug\na", "polish"); }), {"unknown encoding \"polish\""}));
}

TEST(Table, NumbersAreReadOnlyWhereTheirMarksAreClear) {
  EXPECT_EQ(rows_of("slug,width\na,1.234\nb,\"1,234.5\"\nc,\"-1,234,567\""),
            R"(["a",1.234]["b",1234.5]["c",-1234567])");
  EXPECT_EQ(rows_of("slug;width\na;1,234\nb;1.234,5\nc;0.125e1"), R"(["a",1.234]["b",1234.5]["c",1.25])");
  EXPECT_EQ(rows_of("slug;width\na;1.234\nb;2.5"), R"(["a",1.234]["b",2.5])");
  EXPECT_EQ(rows_of("slug;width\na;1\u00A0234,25\nb;\u22121'000\nc;１．５"), R"(["a",1234.25]["b",-1000]["c",1.5])");
  for (const char* text : {"slug,width\na,\"1,234\"", "slug;width\na;1.234", "slug\twidth\na\t1.234\nb\t2,5"}) {
    EXPECT_TRUE(mentions(rows_of(text), {"t.csv:2:3", "\"width\"", "ambiguous", "1234 or 1.2340"})) << text;
  }
  // What the other numbers of the column, or of the table, speak against.
  for (const char* text : {"slug,width\na,1.234\nb,1.234.567", "slug\twidth\tprice\na\t1.234\t2,5"}) {
    EXPECT_TRUE(mentions(rows_of(text), {"t.csv:2:3", "ambiguous"})) << text;
  }
  EXPECT_EQ(rows_of("slug;width;day\na;1,234;31.12.2024"), R"(["a",1.234])");
  for (const std::string cell : {"wide", "nan", "inf", "1e999", "0x10", "1.2.3", "--1", "5%", ".", "1 2"}) {
    EXPECT_TRUE(mentions(rows_of("slug,width\na," + cell), {"t.csv:2:3", "expected a number", cell}));
  }
}

TEST(Variables, TextBecomesTheTypeOfTheDefault) {
  const std::string declared = R"({"on": true, "tags": ["a"], "sizes": [1], "bars": [{"w": 1}]})";
  EXPECT_EQ(rows_of("on,tags,sizes,bars\nFALSCH, 1 | b|,2|3.5,\"[{\"\"w\"\": 4}]\"\nYes,,,", "t.csv", declared),
            R"([false,["1","b"],[2,3.5],[{"w":4}]][true,["a"],[1],[{"w":1}]])");
  EXPECT_EQ(rows_of(R"([{"on": 0, "tags": "x|y", "sizes": ["2"], "bars": [{"w": "\""}]}])", "t.json", declared),
            R"([false,["x","y"],[2],[{"w":"\""}]])");
  EXPECT_TRUE(mentions(rows_of("on,sizes\nmaybe,1|x", "t.csv", declared), {"2:1", "\"maybe\"", "2:7", "\"x\""}));
  EXPECT_EQ(rows_of("tags;sizes\n[\"a\", \"b|c\"];[1, 2]\n[new]||[sale];3|", "t.csv", declared),
            R"([true,["a","b|c"],[1,2],[{"w":1}]][true,["[new]","[sale]"],[3],[{"w":1}]])");
  EXPECT_TRUE(mentions(rows_of("sizes,on\n1||3,", "t.csv", declared), {"2:1", "expected a number"}));
  EXPECT_TRUE(mentions(rows_of("slug,width\n,1"), {"t.csv:2", "\"slug\"", "required"}));
  EXPECT_TRUE(mentions(rows_of("width\n1"), {"s.json:1:16: /variables/slug", "required"}));
}

TEST(Variables, SettingsBeatRowsWhichBeatFiles) {
  const Variables variables = declaring(R"({"a": "", "b": "", "c": "", "d": 1.50})");
  Sources sources = with_table("a,b,Extra\nrow,row,1\nrow,,2\n", variables);
  sources.tables.push_back(read_table(as_bytes("lang\nen\nde\nfr"), "l.csv"));
  sources.files.push_back(parsed(R"({"a": "file", "b": "file", "c": "file"})"));
  sources.settings = {Setting::parse("a=first"), Setting::parse("a=x=y")};
  const auto texts = [&](std::size_t combination) {
    std::string all;
    for (const char* name : {"a", "b", "c", "d", "extra", "lang", "gone"}) {
      all += variables.text_of(name, sources, combination).value_or("?") + ' ';
    }
    return all;
  };
  EXPECT_EQ(sources.combinations(), 6U);
  EXPECT_EQ(texts(1), "x=y row file 1.50 1 de ? ");
  EXPECT_EQ(texts(5), "x=y file file 1.50 2 fr ? ");
  EXPECT_EQ(sources.describe(5), "t.csv:3, l.csv:4");
  EXPECT_EQ(variables.values(sources, 0).digest(), variables.values(sources, 1).digest());
  EXPECT_NE(variables.values(sources, 0).digest(), variables.values(sources, 3).digest());
}

TEST(Variables, MisspeltNamesAreTold) {
  const Variables variables = declaring(R"({"title": "", "color": ""})");
  Sources sources = with_table("title,colour,title_de,date\na,b,c,d", variables);
  const std::vector<Diagnostic> warnings = sources.check_names(variables.names());
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_EQ(warnings[0].text(), R"(t.csv:1: the column "colour" is not used; did you mean "color"?)");

  sources.settings = {{"titel", "x"}};
  sources.tables.push_back(read_table(as_bytes("Title\nx"), "u.csv"));
  EXPECT_TRUE(mentions(failure_of([&] { sources.check_names(variables.names()); }),
                       {"\"titel\"; did you mean \"title\"", "u.csv:1", "in t.csv too"}));
}

/// The warnings, or the error.
std::string findings_of(const Sources& sources, const Variables& variables, const std::vector<std::string>& more = {}) {
  try {
    std::string all;
    for (const Diagnostic& warning : sources.check_names(variables.names(), more)) all += warning.text() + '\n';
    return all;
  } catch (const Error& error) {
    return std::string("error: ") + error.what();
  }
}

TEST(Variables, ATableThatSetsNoneIsRefused) {
  const Variables variables = declaring(R"({"title": ""})");
  const Sources sources = with_table("slug,headline\na,b", variables);
  EXPECT_TRUE(mentions(findings_of(sources, variables, {"slug"}), {"error: t.csv:1", "\"headline\"", "\"title\""}));
  EXPECT_TRUE(mentions(findings_of(with_table("titel\na", variables), variables), {"error: ", "mean \"title\""}));
  EXPECT_EQ(findings_of(sources, Variables(), {"slug"}), "");
}

TEST(Variables, ATotalRowIsTold) {
  const Variables variables = declaring(R"({"title": ""})");
  const auto findings = [&](const std::string& last) {
    return findings_of(with_table("title,n\na,1.5\nb,2\n" + last, variables), variables);
  };
  EXPECT_TRUE(mentions(findings("Total,3.5"), {"t.csv:4", "total"}));
  EXPECT_EQ(findings("Total Recall,4") + findings("c,3.5") + findings("total,"), "");
}

TEST(Variables, AKeyThatOneRecordMisspellsIsTold) {
  const Variables variables = declaring(R"({"title": ""})");
  const Sources sources = with_table(R"({"title": "a", "subtitle": "b"}
                                        {"title": null, "subtitle": "b"}
                                        {"titel": "c"})",
                                     variables, "t.jsonl");
  EXPECT_EQ(findings_of(sources, variables), "t.jsonl:3: the key \"titel\" is not used; did you mean \"title\"?\n");
}

TEST(Variables, AFileOfValuesIsMatchedAsATableIs) {
  const Variables variables = declaring(R"({"full_name": "", "color": "red", "x": 0, "X": 0})");
  const auto with_values = [](const std::string& json) { return Sources{.files = {parsed(json, "v.json")}}; };
  const Sources sources = with_values(R"({"colr": "blue", "Full Name": "Ann", "views": 7, "x": 1})");
  EXPECT_EQ(row_of(variables, sources, 0), R"(["Ann","red",1,0])");
  EXPECT_EQ(findings_of(sources, variables),
            "v.json:1:2: /colr: the key \"colr\" is not used; did you mean \"color\"?\n");
  EXPECT_EQ(row_of(variables, with_values(R"({"color": "a", "Color": "b"})"), 0), R"(["","a",0,0])");
  EXPECT_TRUE(findings_of(with_values(R"({"views": 7})"), variables).starts_with("v.json:1:1: no key is used"));
}

}  // namespace
}  // namespace offstage::data

#include "scene/template/bind.hpp"

#include <gtest/gtest.h>

#include "scene/scene.hpp"
#include "spec/json.hpp"
#include "support/studio.hpp"

namespace offstage::scene {
namespace {

using test::mentions;

class Binding : public testing::Test, public test::Studio {
 protected:
  static std::string scene(const std::string& variables, const std::string& nodes, const std::string& defs = "") {
    return R"({"size": [4, 1], "variables": {)" + variables + R"(}, "defs": {)" + defs + "},\n\"nodes\": [" + nodes +
           "]}";
  }
  static std::string dot(const std::string& keys) { return R"({"type": "rect", "size": [1, 1], )" + keys + "}"; }

  static std::string ids_in(std::span<const Node> nodes) {
    std::string all;
    for (const Node& node : nodes) all += (node.id.empty() ? "" : node.id + ' ') + ids_in(node.children);
    return all;
  }
  std::string ids(const std::string& json) const { return ids_in(load(json).nodes); }
};

TEST_F(Binding, DirectivesAreHintedAtAndNeverIgnored) {
  EXPECT_TRUE(mentions(failure(scene("", dot(R"("fill": "red", "eahc": [1], "unles": true, "when": true)"))),
                       {"mean \"each\"", "mean \"unless\"", "mean \"if\""}));
  const std::string masked = dot(R"("fill": "red", "mask": {"type": "{{kind}}", "if": false})");
  EXPECT_EQ(draw(scene(R"("kind": "group")", masked)).letters(), "R...");
}

TEST_F(Binding, ValuesGoInOnceAndKeepTheirDigits) {
  const std::string json = R"({"variables": {"a": "{{n}}", "n": 1.50, "on": true, "o": {"k": [7, 8]}}, "x":
      ["{{a}}", "{{ n }}", "${{n}} {{on}}", "{{{{a}}", "{{{n}}}", "{{o.k}}", "{{o.k.1}}", {"text": "{{n}}"}]})";
  const spec::Document document = spec::parse_json(as_bytes(json), "s.json");
  assets::Library library;
  const Template source(document, "", library);
  const Bound bound = bind(source, source.variables().values(), {}).value_or(Bound{});
  EXPECT_EQ(spec::write_json(bound.root),
            R"({"x":["{{n}}",1.5,"$1.50 true","{{a}}","{1.50}",[7,8],8,{"text":"1.50"}]})");
  EXPECT_FALSE(
      bind({spec::parse_json(as_bytes(scene(R"("a": "{{")", dot(R"("id": "}}")"))), ""), "", library}, {}, {}));
  EXPECT_EQ(load(R"({"size": "{{s}}", "variables": {"s": [3, 2]}})").size.width, 3);
}

TEST_F(Binding, EachRepeatsAndConditionsDrop) {
  const std::string rows = R"("rows": [{"c": "red", "at": [0, 2]}, {"c": "blue", "at": [1], "hide": 1}], "none": "")";
  const std::string inner = dot(R"("each": "{{item.at}}", "position": ["{{item}}", 0], "fill": "lime")");
  EXPECT_EQ(draw(scene(rows, R"({"type": "group", "each": "{{rows}}", "unless": "{{item.hide}}", "children": [)" +
                                 inner + "," + dot(R"("position": [3, "{{index}}"], "fill": "{{item.c}}")") + "]}"))
                .letters(),
            "G.GR");
  const std::string bar = R"({"type": "rect", "size": [4, 1], "fill": "red", "mask": )";
  const std::string white = R"("fill": "white", )";
  EXPECT_EQ(draw(scene(rows, bar + dot(white + R"("each": [1, 3], "position": ["{{item}}", 0])") + "}")).letters(),
            ".R.R");
  EXPECT_EQ(draw(scene(rows, bar + dot(white + R"("if": "{{none}}")") + "}")).letters(), "RRRR");
}

TEST_F(Binding, DefinitionsSeeTheItemAndCopiesGetTheirOwnIds) {
  const std::string defs = R"("outer": {"type": "use", "def": "dot"}, "unused": {"type": "group", "id": "{{item}}"},
      "photo": {"type": "sprite", "image": "gone.png"}, "never": {"type": "sprite", "image": "gone.png", "if": false},
      "pair": {"type": "group", "each": [1, 2], "id": "p{{item}}"},
      "dot": )" + dot(R"("fill": "{{item}}", "position": ["{{index}}", 0])");
  const std::string json = scene(R"("colors": ["red", "blue"], "zero": 0)", R"(
      {"type": "use", "def": "outer", "id": "u", "each": "{{colors}}"}, {"type": "use", "def": "never"},
      {"type": "use", "def": "photo", "if": "{{zero}}"}, {"type": "use", "def": "pair"})",
                                 defs);
  EXPECT_EQ(draw(json).letters(), "RB..");
  EXPECT_EQ(ids(json), "u u#2 pair/p1 pair#2/p2 ");
  EXPECT_TRUE(mentions(failure(scene("", R"({"type": "group", "if": true})", R"("a": {"type": "rcet"})")), {"rcet"}));
  EXPECT_TRUE(mentions(failure(scene("", R"({"type": "use", "def": "a", "if": true})",
                                     R"("a": {"type": "group", "children": [{"type": "use", "def": "a"}]})")),
                       {"cycle"}));
}

TEST_F(Binding, TheDirectivesOfAUseReplaceItsDefinitions) {
  const std::string defs =
      R"("never": {"type": "group", "id": "n", "if": false}, "outer": {"type": "use", "def": "never"},
      "pair": {"type": "group", "each": [1, 2], "id": "p{{item}}"})";
  const auto uses = [&](const std::string& nodes) { return ids(scene("", nodes, defs)); };
  EXPECT_EQ(uses(R"({"type": "use", "def": "never", "id": "a"}, {"type": "use", "def": "never", "id": "b", "if": true},
                    {"type": "use", "def": "never", "id": "c", "unless": false})"),
            "b ");
  EXPECT_EQ(uses(R"({"type": "use", "def": "outer", "id": "a", "if": true}, {"type": "use", "def": "outer"})"), "a ");
  EXPECT_EQ(uses(R"({"type": "use", "def": "pair", "each": [7]})"), "pair/p7 ");
}

TEST_F(Binding, AllMistakesAreToldAtTheirPlacesInTheTemplate) {
  const std::string message = failure(scene(R"("title": "x", "node": {"type": "group"})", R"(
{"type": "group", "if": false, "id": "{{titel}}"},
{"type": "group", "each": [1, 2, 3], "opacity": "{{title}}"},
{"type": "group", "rotation": "{{item}}", "id": "{{a"},
{"type": "group", "if": "title"}, {"type": "group", "each": "{{title}}"},
"{{node}}")"));
  EXPECT_TRUE(mentions(
      message, {R"(:3:41: /nodes/0/id: unknown variable "titel"; did you mean "title"?)",
                R"(:4:49: /nodes/1/opacity: expected a number, not "x")", "/nodes/2/rotation: \"item\"", "never closed",
                "/nodes/3/if", "/nodes/4/each: expected a list", "/nodes/5: a variable's value cannot be a node"}));
  EXPECT_EQ(std::ranges::count(message, '\n'), 6) << message;
}

TEST_F(Binding, ExpansionPastALimitIsRefused) {
  std::string list = R"("l": [0)";
  for (int i = 1; i < 200; ++i) list += ",0";
  const auto nested = [](const std::string& keys) {
    const std::string group = R"({"type": "group", "each": "{{l}}", )";
    return group + R"("children": [)" + group + R"("children": [)" + group + keys + "}]}]}";
  };
  EXPECT_TRUE(mentions(failure(scene(list + "]", nested(R"("if": false)"))), {"limit of 1000000"}));
  EXPECT_TRUE(
      mentions(failure(scene(list + R"(], "t": ")" + std::string(10'000, 'x') + '"', nested(R"("id": "{{t}}")"))),
               {"bytes", "limit"}));
}

}  // namespace
}  // namespace offstage::scene

// Inputs that once crashed, hung or ran out of memory.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>

#include "animation/keyframes.hpp"
#include "geometry/ribbon.hpp"
#include "golden/record/explain.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "jobs/inputs/loader.hpp"
#include "passes/glsl/declarations.hpp"
#include "passes/glsl/preprocessor.hpp"
#include "spec/json.hpp"
#include "support/failure.hpp"

namespace offstage::test {
namespace {

std::string repeated(std::string_view part, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += part;
  return text;
}

TEST(TinyNumbers, ADivisorIsRefused) {
  const auto failure = [](std::string_view fps) {
    const std::string text = fmt::format(R"({{"size": [1, 1], "fps": {}}})", fps);
    return failure_of([&] { jobs::Loader().load_parsed(spec::parse_json(as_bytes(text), "a.json"), ""); });
  };
  EXPECT_TRUE(mentions(failure("5e-324"), {"/fps", "under the limit of 1e-12"}));
  EXPECT_EQ(failure("1e-12"), "no error");
}

TEST(TinyNumbers, KeysThatLoopInNoTimeHoldTheLast) {
  const animation::Keyframes keys({{.time = 0, .value = {{2}}}, {.time = 5e-324, .value = {{3}}}}, true);
  EXPECT_EQ(keys.at({.seconds = 2})[0], 3);
  EXPECT_EQ(keys.integral({.seconds = 2})[0], 6);
}

TEST(TinyNumbers, ARibbonOfNoSizeHasNoRibs) {
  const std::array<Vec2, 3> points{{{0, 0}, {3e-162, 1e-162}, {5e-162, 4e-162}}};
  EXPECT_EQ(ribbon_ribs(points, std::array{1e-162, 2e-162, 1e-162}, 0, false).size(), 0);
}

TEST(SmallShaders, CannotStandForHugeOnes) {
  const std::string name(20'000, 'x');
  for (const std::string& text :
       {"struct A { float " + name + "; }; struct B { A a[16000]; };",
        "struct A { float x; };" + repeated("struct B { A a[16000]; };", 100),
        "uniform " + name + " a" + repeated(", a", 1'000) + ";", "#define A " + name + "\n" + repeated("A ", 1'000)}) {
    const auto scan = [&] { passes::glsl::declarations_in(passes::glsl::preprocess(text, {}).code); };
    EXPECT_TRUE(mentions(failure_of(scan), {"limit", "bytes"}));
  }
}

TEST(Records, AnEndlessChainOfIngredientsIsFollowedOnlySoFar) {
  const auto chain = [](golden::Fingerprint fingerprint) {
    golden::Record record{.ingredients = {{.name = "first"}}, .uses = {1'000}};
    for (std::size_t i = 0; i < 1'000; ++i)
      record.ingredients.push_back({.name = std::to_string(i), .fingerprint = fingerprint, .sources = {i}});
    return record;
  };
  golden::TestResult result;
  golden::explain(chain(1), chain(2), result);
  EXPECT_EQ(result.causes.size(), 257);
}

TEST(Records, OneDeeperThanAnySceneIsDamaged) {
  const auto can_be_read = [](std::size_t levels) {
    golden::Record record;
    for (std::size_t depth = 0; depth < levels; ++depth) record.nodes.push_back({.depth = depth});
    Bytes png;
    image::append_png_signature(png);
    image::append_png_chunk(png, {"IEND", {}});
    return golden::find_record(golden::with_record(png, record)).record.has_value();
  };
  EXPECT_TRUE(can_be_read(300));
  EXPECT_FALSE(can_be_read(1'000));
}

}  // namespace
}  // namespace offstage::test

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <latch>
#include <map>
#include <mutex>
#include <numeric>

#include "jobs/plan/plan.hpp"
#include "jobs/run/cores.hpp"
#include "jobs/run/ordered_sink.hpp"
#include "jobs/run/workers.hpp"
#include "support/failure.hpp"
#include "support/scratch.hpp"

namespace offstage::jobs {
namespace {

using test::failure_of;
using test::mentions;

TEST(Input, ItsNameHasNoEndings) {
  const auto name = [](const char* path) { return Input{.path = path}.name(); };
  EXPECT_EQ(name("in.png/a.PVR.ccz"), "a");
  EXPECT_EQ(name("card.en.json"), "card.en");
  EXPECT_EQ(name("b.scene"), "b");
  EXPECT_EQ(name(".json"), ".json");
}

TEST(OrderedSink, WritesInOrderAndHoldsBackThoseAhead) {
  constexpr int window = 3;
  std::atomic<std::int64_t> written = 0;
  OrderedSink sink(window, [&](std::int64_t index, ByteView piece) {
    EXPECT_EQ(index, written++);
    EXPECT_EQ(piece[0], index);
    if (index == 200) throw machine_fault("full");
  });
  const auto failure = Workers({}, 8).run(250, [&](FrameWorker&, std::int64_t index) {
    if (!sink.wait_for_room(index)) return;
    EXPECT_LT(index, written + window);
    sink.put(index, Bytes{static_cast<std::uint8_t>(index)});
  });
  EXPECT_TRUE(failure);
  EXPECT_EQ(written, 201);
}

TEST(OutputPattern, FillsPlaceholders) {
  EXPECT_EQ(OutputPattern("o/{name}/{frame:04}-{frame}.png").path_for({"a", 12}), "o/a/0012-12.png");
  EXPECT_EQ(OutputPattern("/o/{frame:02}.png").path_for({"a", 123}), "/o/123.png");
  EXPECT_EQ(OutputPattern("../{{{name}}}.png").path_for({"{frame}", 1}), "../{{frame}}.png");
  EXPECT_FALSE(OutputPattern("{{frame}}.png").has_frame());
  EXPECT_EQ(OutputPattern("a.JpEg").format(), image::Format::jpeg);
}

TEST(OutputPattern, RefusesWhatItCannotMean) {
  const std::map<std::string, std::string> cases{
      {"{}.png", "placeholder"},      {"{frame.png", "brace"},      {"a}.png", "brace"}, {"{frame:4}.png", "padding"},
      {"{frame:099}.png", "padding"}, {"{name:04}.png", "padding"}, {"a.txt", ".png"},   {"", "ending"}};
  for (const auto& entry : cases) {
    EXPECT_TRUE(mentions(failure_of([&] { return OutputPattern(entry.first); }), {entry.second})) << entry.first;
  }
  EXPECT_TRUE(mentions(failure_of([] { OutputPattern("o/{name}/a.png").path_for({"..", 0}); }), {"leads out"}));
  EXPECT_TRUE(mentions(failure_of([] { OutputPattern("{name}/a.png").path_for({"", 0}); }), {"leads out"}));
}

TEST(Plan, RunsThroughInputsThenFrames) {
  Loader loader;
  const Batch batch({{.path = "x/a.en.json"}, {.path = "b.json"}}, {}, loader);
  const OutputPattern pattern("{name}@{frame}.png");
  Plan plan(batch, pattern);
  plan.add(0, {{2, 9, 3}});
  plan.add(1, {FrameRange::only(7)});
  std::string outputs;
  for (std::int64_t file = 0; file < plan.file_count(); ++file) outputs += plan.task(file).output.string() + " ";
  EXPECT_EQ(outputs, "a.en@2.png a.en@5.png a.en@8.png b@7.png ");
  EXPECT_TRUE(mentions(failure_of([&] { plan.add(2, {{0, 5'000'000}}); }), {"5000004", "limit"}));
}

TEST(Cores, TheTightestQuotaAboveTheProcessCounts) {
  const test::Scratch scratch;
  const auto unified = scratch.write("unified", "0::/a/b\n");
  scratch.write("fs/a/b/cpu.max", "max 100000\n");
  EXPECT_EQ(quota_cores(unified, scratch / "fs"), std::nullopt);
  scratch.write("fs/cpu.max", "800000 100000\n");
  scratch.write("fs/a/cpu.max", "250000 100000\n");
  EXPECT_EQ(quota_cores(unified, scratch / "fs"), 3);

  const auto legacy = scratch.write("legacy", "5:cpuset:/\n4:cpu,cpuacct:/docker/1\n");
  scratch.write("fs/cpu/cpu.cfs_period_us", "100000\n");
  scratch.write("fs/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(quota_cores(legacy, scratch / "fs"), std::nullopt);
  scratch.write("fs/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(quota_cores(legacy, scratch / "fs"), 1);
}

TEST(Workers, EachTaskRunsOnceAndEachWorkersTasksRise) {
  Workers workers({}, 3);
  std::mutex mutex;
  std::map<const FrameWorker*, std::vector<std::int64_t>> taken;
  std::latch together(3);
  EXPECT_FALSE(workers.run(500, [&](FrameWorker& worker, std::int64_t index) {
    if (index < 3) together.arrive_and_wait();
    const std::lock_guard lock(mutex);
    taken[&worker].push_back(index);
  }));
  EXPECT_EQ(taken.size(), 3U);
  std::vector<std::int64_t> all;
  for (const auto& [worker, indices] : taken) {
    EXPECT_TRUE(std::is_sorted(indices.begin(), indices.end()));
    all.insert(all.end(), indices.begin(), indices.end());
  }
  std::sort(all.begin(), all.end());
  std::vector<std::int64_t> expected(500);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(all, expected);
}

TEST(Workers, TheFailureIsTheEarliestTasksNotTheQuickests) {
  Workers workers({}, 2);
  for (int round = 0; round < 50; ++round) {
    std::latch later_is_failing(1);
    std::atomic<int> started = 0;
    const auto failure = workers.run(100, [&](FrameWorker&, std::int64_t index) {
      ++started;
      if (index == 4) later_is_failing.wait();
      if (index == 5) later_is_failing.count_down();
      if (index >= 4) throw bad_input("task {}", index);
    });
    ASSERT_STREQ(failure ? failure->error.what() : "none", "task 4");
    ASSERT_EQ(started, 6);
  }
  EXPECT_TRUE(mentions(failure_of([&] { workers.run_one([](FrameWorker&) { throw std::bad_alloc(); }); }), {"memory"}));
}

}  // namespace
}  // namespace offstage::jobs

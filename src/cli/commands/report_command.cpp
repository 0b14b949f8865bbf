#include <filesystem>

#include "cli/args/shared_flags.hpp"
#include "cli/output/verdict.hpp"
#include "cli/session.hpp"
#include "golden/shards.hpp"

namespace offstage::cli {
namespace {

void run_report(const Arguments& arguments, Session& session) {
  const std::vector<std::filesystem::path> folders(arguments.operands().begin(), arguments.operands().end());
  const ReadRoot root = read_asset_options(arguments).root;
  Verdict verdict(arguments);
  verdict.deliver(golden::join_shards(folders, root, verdict.evidence_sink()), session);
}

}  // namespace

Command report_command() {
  std::vector<Flag> flags = flags_of({report_flags(), {strict_flag()}, access_flags()});
  std::erase_if(flags, [](const Flag& flag) { return flag.name == "--failures" || flag.name == "--ccz-key"; });
  return {.name = "report",
          .summary = "Join the --failures folders of a run's shards into one report, with one exit status",
          .operands = {"DIR", true},
          .flags = std::move(flags),
          .examples = {{"One shard keeps its results",
                        "offstage test scenes/hello.json scenes/lines.json --shard 1/2 --failures shard-1"},
                       {"So does the other",
                        "offstage test scenes/hello.json scenes/lines.json --shard 2/2 --failures shard-2"},
                       {"One page and one JUnit file from both",
                        "offstage report shard-1 shard-2 --report report.html --junit junit.xml"}},
          .report_lists = {"orphans", "tests"},
          .run = run_report};
}

}  // namespace offstage::cli

#include "golden/shards.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/digest.hpp"
#include "base/io/files.hpp"
#include "base/strings/spelling.hpp"
#include "golden/reports/failure_folder.hpp"
#include "golden/test_run.hpp"
#include "jobs/failure.hpp"
#include "offstage/version.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

std::vector<SavedRun> read_shards(std::span<const fs::path> folders, const ReadRoot& root) {
  std::vector<SavedRun> shards;
  std::vector<Error> errors;
  for (const fs::path& folder : folders) {
    try {
      shards.emplace_back(folder, root);
    } catch (const Error& error) {
      errors.push_back(error);
    }
  }
  if (!errors.empty()) throw jobs::joined(errors);
  std::ranges::stable_sort(shards, {}, [](const SavedRun& shard) { return shard.results().part.index; });
  return shards;
}

Error complaint_about(const SavedRun& shard, const std::string& message) {
  return Error(Fault::input, message).at({.file = shard.folder().string()});
}

std::string fraction_of(const RunPart& part) { return fmt::format("{}/{}", part.index + 1, part.count); }

void require_one_run(std::span<const SavedRun> shards) {
  // A shard that failed before it had its tests cannot say which run it is of.
  const auto known =
      std::ranges::find_if(shards, [](const SavedRun& each) { return !each.results().part.run.empty(); });
  const SavedRun& model = known == shards.end() ? shards.front() : *known;
  const RunPart& wanted = model.results().part;
  const std::string other = in_quotes(model.folder().native());
  for (const SavedRun& shard : shards) {
    const RunPart& part = shard.results().part;
    if (part.count != wanted.count) {
      throw complaint_about(shard, fmt::format("this is shard {}, and {} is shard {}, so they are of different runs",
                                               fraction_of(part), other, fraction_of(wanted)));
    }
    if (!part.run.empty() && part.run != wanted.run) {
      throw complaint_about(shard, fmt::format("this shard and {} are of different runs: their tests, files, flags or "
                                               "releases of offstage differ",
                                               other));
    }
  }
}

/// The shards are in order, and agree on their count.
void require_each_once(std::span<const SavedRun> shards) {
  const std::int64_t count = shards.front().results().part.count;
  std::vector<Error> errors;
  std::int64_t next = 0;
  const auto skip_to = [&](std::int64_t index) {
    if (index == next + 1) {
      errors.push_back(bad_input("shard {}/{} is absent; name the --failures folder of every shard", index, count));
    } else if (index > next) {
      errors.push_back(bad_input("shards {0}/{2} to {1}/{2} are absent; name the --failures folder of every shard",
                                 next + 1, index, count));
    }
    next = index + 1;
  };
  for (std::size_t place = 0; place < shards.size(); ++place) {
    const RunPart& part = shards[place].results().part;
    if (part.index < next) {
      errors.push_back(
          complaint_about(shards[place], fmt::format("shard {} is given twice: {} holds it too", fraction_of(part),
                                                     in_quotes(shards[place - 1].folder().native()))));
    }
    skip_to(part.index);
  }
  skip_to(count);
  if (!errors.empty()) throw jobs::joined(errors);
}

/// The shards took the tests in turn.
std::vector<TestResult> interleaved_tests(std::span<const SavedRun> shards) {
  std::multimap<std::size_t, const TestResult*> by_turn;
  std::set<std::string_view> names;
  for (const SavedRun& shard : shards) {
    std::size_t turn = 0;
    for (const TestResult& test : shard.results().tests) {
      if (!names.insert(test.name).second)
        throw complaint_about(shard, fmt::format("the test {} has two results", in_quotes(test.name)));
      by_turn.emplace(turn++, &test);
    }
  }
  std::vector<TestResult> tests;
  tests.reserve(by_turn.size());
  for (const auto& [turn, test] : by_turn) tests.push_back(*test);
  return tests;
}

/// Each shard checks the whole suite, so several may say the same.
void join_messages(std::span<const SavedRun> shards, Results& joined) {
  std::set<std::string> errors;
  std::set<std::string> warnings;
  for (const SavedRun& shard : shards) {
    for (const Error& error : shard.results().errors) {
      if (errors.insert(error.what()).second) joined.errors.push_back(error);
    }
    for (const Diagnostic& warning : shard.results().warnings) {
      if (warnings.insert(warning.text()).second) joined.warnings.push_back(warning);
    }
  }
}

/// Each shard judges every golden, and names the same ones, though perhaps from another machine's folder. So the
/// shortest list is taken. What is pruned is gone for the shards that follow in the same folder, so those add up.
void join_orphans(std::span<const SavedRun> shards, Results& joined) {
  std::set<fs::path> pruned;
  const Results* shortest = nullptr;
  for (const SavedRun& shard : shards) {
    const Results& own = shard.results();
    if (own.orphans_were_pruned) {
      joined.orphans_were_pruned = true;
      pruned.insert(own.orphans.begin(), own.orphans.end());
    } else if (own.errors.empty() && (shortest == nullptr || own.orphans.size() < shortest->orphans.size())) {
      shortest = &own;
    }
  }
  // One with an error may have stopped before it looked.
  const Results& judge = shortest != nullptr ? *shortest : shards.front().results();
  joined.orphans = joined.orphans_were_pruned ? std::vector(pruned.begin(), pruned.end()) : judge.orphans;
  joined.strays = judge.strays;
}

}  // namespace

std::string identity_of_run(std::span<const TestResult> all, std::span<const Test> planned, const TestRequest& request,
                            const std::string& commit) {
  // No path goes in, as each machine may have its own.
  Hasher hasher;
  hasher.add(std::string_view(version)).add(request.prunes).add(request.is_strict);
  for (const auto& [name, text] : request.variables.settings) hasher.add(name).add(text);
  for (const std::string& pattern : request.only) hasher.add(pattern);
  hasher.add(commit);
  for (std::size_t at = 0; at < request.flags.size(); ++at) {
    const bool is_path = at > 0 && (request.flags[at - 1] == "--root" || request.flags[at - 1] == "--mask");
    if (!is_path) hasher.add(request.flags[at]);
  }
  for (const Test& test : planned) hasher.add(test.source);
  std::set<fs::path> inputs;
  for (const TestResult& test : all) {
    hasher.add(test.name);
    try {
      if (inputs.insert(test.input).second) hasher.add(Digest::of(read_file(test.input)));
    } catch (const Error&) {
      continue;  // Its test says so.
    }
  }
  return hasher.digest().hex();
}

Results join_shards(std::span<const fs::path> folders, const ReadRoot& root, const EvidenceSink& sink) {
  const std::vector<SavedRun> shards = read_shards(folders, root);
  require_one_run(shards);
  require_each_once(shards);
  Results joined{.tests = interleaved_tests(shards)};
  join_messages(shards, joined);
  join_orphans(shards, joined);
  if (!sink) return joined;
  for (const SavedRun& shard : shards) shard.send_evidence(sink, joined.warnings);
  return joined;
}

}  // namespace offstage::golden

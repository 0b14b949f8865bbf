#include "golden/test_run.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "base/paths.hpp"
#include "base/spelling.hpp"
#include "golden/accept_command.hpp"
#include "golden/examiner.hpp"
#include "golden/orphans.hpp"
#include "golden/reports/phrases.hpp"
#include "jobs/failure.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

/// An input that is named twice, or both alone and through its folder, is tested once.
void drop_repeats(std::vector<jobs::Input>& inputs, const fs::path& goldens) {
  std::set<std::pair<fs::path, fs::path>> seen;
  std::erase_if(inputs, [&](const jobs::Input& input) {
    return !seen.emplace(settled(input.path), settled(golden_folder_of(input, goldens)) / input.name()).second;
  });
}

/// A file that is there but cannot be opened as an input is a test. A path that leads to no file is not.
void add_failures(std::vector<jobs::InputFailure> failures, const ReadRoot& root, Results& results) {
  for (auto& [path, error] : failures) {
    if (std::error_code absent; root.holds(path) && fs::is_regular_file(path, absent)) {
      results.tests.push_back(
          {.name = jobs::Input{path}.name(), .status = Status::error, .input = path, .error = error});
    } else {
      results.errors.push_back(std::move(error));
    }
  }
}

/// Tests of one name, from different operands, are told apart by those folders, and failing that by a number.
void make_names_unique(std::vector<TestResult>& tests, const std::vector<fs::path>& operands) {
  std::map<std::string, int> counts;
  for (const TestResult& test : tests) ++counts[test.name];
  std::set<std::string> taken;
  for (const auto& [name, count] : counts) {
    if (count == 1) taken.insert(name);
  }
  for (std::size_t index = 0; index < tests.size(); ++index) {
    TestResult& test = tests[index];
    if (counts[test.name] == 1) continue;
    const std::string longer = (operands[index].lexically_normal().relative_path() / test.name).string();
    test.name = longer;
    for (int number = 2; !taken.insert(test.name).second; ++number) test.name = fmt::format("{}#{}", longer, number);
  }
}

void prune(const Orphans& orphans, Results& results) {
  results.orphans_were_pruned = true;
  const jobs::WriteGuard guard(results.files_used());
  for (const auto& [file, folder] : orphans.goldens) {
    try {
      if (guard.remove(file, folder)) results.orphans.push_back(file);
    } catch (const Error& error) {
      results.errors.push_back(error);
    }
  }
  for (const fs::path& stray : orphans.strays) {
    results.warnings.push_back(
        {{.file = stray.string()}, "no test makes this, but it is kept: it may be another run's golden, or none"});
  }
}

class TestRun {
 public:
  TestRun(const TestRequest& request, const jobs::Batch& batch, jobs::Loader& loader, jobs::Workers& workers)
      : request_(request), batch_(batch), loader_(loader), workers_(workers), findings_(batch, false) {}

  void run(Results& results, const jobs::Progress& progress) {
    std::vector<Diagnostic> warnings = batch_.check_names();
    if (request_.is_strict && !warnings.empty()) throw Error(Fault::input, std::move(warnings));
    findings_.warn_of_run(std::move(warnings));
    const Suite suite = plan_suite(batch_, request_, workers_, findings_);
    std::vector<TestResult> all;
    std::vector<fs::path> operands;
    for (const Test& test : suite.tests) {
      operands.push_back(batch_[test.subject].input->top_folder());
      all.push_back({.name = test.name,
                     .status = test.error ? Status::error : Status::passed,
                     .input = batch_[test.subject].input->path,
                     .golden = test.golden,
                     .error = test.error});
    }
    for (TestResult& unopened : std::exchange(results.tests, {})) {
      operands.push_back(unopened.input.parent_path());
      all.push_back(std::move(unopened));
    }
    make_names_unique(all, operands);
    results.files_read = suite.files_read;
    for (const TestResult& test : all) {
      if (request_.shard.count > 1) results.files_read.insert({test.input, test.golden});
    }

    const jobs::Shard& shard = request_.shard;
    std::vector<const Test*> tests;
    for (std::int64_t index = shard.index; index < std::ssize(all); index += shard.count) {
      const auto place = static_cast<std::size_t>(index);
      results.tests.push_back(std::move(all[place]));
      if (place < suite.tests.size()) tests.push_back(&suite.tests[place]);
    }
    // A golden that another program made may have metadata, and --update asks to replace it.
    const jobs::WriteGuard guard({suite.files_read.begin(), suite.files_read.end()},
                                 {.of_sources = jobs::SearchedFolders::of(batch_.inputs()).of_sources});
    const bool finished = examine_all(tests, guard, results, progress);
    std::ranges::move(findings_.warnings(), std::back_inserter(results.warnings));
    if (results.tests.empty() && shard.index >= std::ssize(all) && !all.empty()) {
      results.warnings.push_back(
          {.message = fmt::format("this shard is empty: the suite has {}", counted(all.size(), "test"))});
    }
    if (!finished || all.empty()) return;
    const Orphans orphans = find_orphans(request_, batch_, suite, loader_);
    for (const auto& [folder, count] : orphans.untested_rows) {
      results.warnings.push_back({{.file = folder.string()},
                                  fmt::format("{} of rows went untested, as the run has no table; give it with --data",
                                              counted(count, "golden"))});
    }
    if (request_.prunes) return prune(orphans, results);
    for (const auto& orphan : orphans.goldens) results.orphans.push_back(orphan.first);
    results.strays = orphans.strays;
  }

 private:
  /// A fault of the machine would meet every test, so it ends the run, and the tests that are left are not reported.
  bool examine_all(const std::vector<const Test*>& tests, const jobs::WriteGuard& guard, Results& results,
                   const jobs::Progress& progress) {
    Examiner examiner(request_, batch_, guard, findings_, workers_.max());
    std::int64_t done = 0;
    const auto failure = workers_.run(std::ssize(tests), [&](jobs::FrameWorker& worker, std::int64_t index) {
      const auto place = static_cast<std::size_t>(index);
      if (!tests[place]->error) examine(examiner, *tests[place], worker, results.tests[place]);
      const std::lock_guard lock(mutex_);
      if (progress) progress(++done, std::ssize(tests));
    });

    if (!failure) return true;
    results.tests.erase(results.tests.begin() + failure->index, results.tests.begin() + std::ssize(tests));
    results.errors.push_back(failure->error);
    return false;
  }

  void examine(Examiner& examiner, const Test& test, jobs::FrameWorker& worker, TestResult& result) {
    const jobs::Input& input = *batch_[test.subject].input;
    try {
      examiner.examine(test, worker, result);
      if (result.status == Status::failed || result.status == Status::missing)
        result.accept = command_to_accept(input, request_, loader_);
    } catch (const Error& error) {
      if (error.fault() == Fault::machine) throw;
      result.status = Status::error;
      result.error = error.at(input.place());
    }
  }

  const TestRequest& request_;
  const jobs::Batch& batch_;
  jobs::Loader& loader_;
  jobs::Workers& workers_;
  jobs::Findings findings_;
  std::mutex mutex_;  ///< Guards the progress.
};

}  // namespace

Results run_tests(const TestRequest& request, jobs::Loader& loader, jobs::Workers& workers,
                  const jobs::Progress& progress) {
  Results results;
  try {
    jobs::FoundInputs found = jobs::find_inputs({.operands = request.inputs,
                                                 .not_inputs = request.variables.files(),
                                                 .skipped = request.skipped,
                                                 .is_strict = request.is_strict,
                                                 .goldens = request.goldens},
                                                loader, workers);
    results.warnings = std::move(found.warnings);
    results.passed_over = std::move(found.passed_over);
    drop_repeats(found.inputs, request.goldens);
    add_failures(std::move(found.failures), loader.library().root(), results);
    if (!std::ranges::all_of(found.inputs, &jobs::Input::is_still)) workers.warm_up();
    const jobs::Batch batch(std::move(found.inputs), request.variables, loader);
    TestRun(request, batch, loader, workers).run(results, progress);
    if (batch.size() == 0 && results.tests.empty() && results.errors.empty()) throw bad_input("no tests were found");
  } catch (...) {
    results.errors.push_back(jobs::current_error());
  }
  return results;
}

}  // namespace offstage::golden

#include "golden/test_run.hpp"

#include <algorithm>
#include <cerrno>
#include <iterator>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "base/io/missing_file.hpp"
#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"
#include "golden/accept_command.hpp"
#include "golden/examiner.hpp"
#include "golden/orphans.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/selection.hpp"
#include "golden/shards.hpp"
#include "jobs/failure.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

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

/// Such a file may be one that the revision has, and then its tests are only removed.
void set_absent_inputs_aside(jobs::FoundInputs& found) {
  std::erase_if(found.inputs, [&](const jobs::Input& input) {
    std::error_code unknown;
    const bool is_absent = !fs::exists(input.path, unknown) && !unknown && !is_standard_stream(input.path);
    if (is_absent) found.failures.push_back({input.path, cannot_read(input.path, ENOENT).at(input.place())});
    return is_absent;
  });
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
  TestRun(const TestRequest& request, Suite& suite, jobs::Loader& loader, jobs::Workers& workers)
      : request_(request), suite_(suite), loader_(loader), workers_(workers), findings_(suite.batch(), false) {}

  void run(Results& results, const jobs::Progress& progress) {
    std::vector<Diagnostic> warnings = suite_.check_names();
    if (request_.is_strict && !warnings.empty()) throw Error(Fault::input, std::move(warnings));
    findings_.warn_of_run(std::move(warnings));
    suite_.plan(workers_);
    if (request_.against) {
      findings_.warn_of_run(baseline_.emplace(request_, suite_, loader_, workers_).warnings());
      // A path whose scenes have all been removed is no mistake.
      std::erase_if(results.errors, [&](const Error& error) {
        const fs::path path = error.diagnostics().front().place.file;
        return std::ranges::count(request_.inputs, path) > 0 && baseline_->has_removed_within(path);
      });
    } else {
      renames_ = find_renames(request_, suite_, loader_);
    }

    std::vector<TestResult> all = list_tests(std::exchange(results.tests, {}));
    if (request_.shard.count > 1)
      results.part.run = identity_of_run(all, suite_.tests(), request_, baseline_ ? baseline_->commit() : "");
    results.files_read = suite_.files_read();
    const std::vector<const Test*> tests = choose_tests(std::move(all), results);
    // A golden that another program made may have metadata, and --update asks to replace it.
    const jobs::WriteGuard guard({suite_.files_read().begin(), suite_.files_read().end()},
                                 {.of_sources = jobs::SearchedFolders::of(suite_.batch().inputs()).of_sources});
    const bool finished = examine_all(tests, guard, results, progress);
    std::ranges::move(findings_.warnings(), std::back_inserter(results.warnings));
    if (baseline_) {
      std::ranges::move(baseline_->flaws(), std::back_inserter(results.errors));
    } else if (finished && request_.only.empty()) {
      settle_orphans(results);
    } else if (finished && request_.prunes) {
      results.warnings.push_back({.message = "--prune deletes nothing in a run with --only"});
    }
  }

 private:
  /// The suite's first, in its order.
  std::vector<TestResult> list_tests(std::vector<TestResult> unopened) const {
    std::vector<TestResult> all;
    std::vector<fs::path> operands;
    for (const Test& test : suite_.tests()) {
      operands.push_back(suite_.input_of(test).top_folder());
      all.push_back({.name = test.name,
                     .status = test.error ? Status::error : Status::passed,
                     .input = suite_.input_of(test).path,
                     .golden = baseline_ ? fs::path() : test.golden,
                     .error = test.error});
    }
    for (TestResult& test : unopened) {
      operands.push_back(test.input.parent_path());
      all.push_back(std::move(test));
    }
    for (const Test* test : baseline_ ? baseline_->removed() : std::vector<const Test*>()) {
      operands.push_back(fs::path(baseline_->label_of(*test)).parent_path());
      all.push_back({.name = test->name, .status = Status::removed, .golden = baseline_->label_of(*test)});
    }
    make_names_unique(all, operands);
    return all;
  }

  /// The places of those that --only picks. A pattern that picks none is bad input.
  std::vector<std::size_t> pick(const std::vector<TestResult>& all) const {
    std::vector<std::size_t> picked;
    std::set<std::string_view> idle(request_.only.begin(), request_.only.end());
    for (std::size_t place = 0; place < all.size(); ++place) {
      const TestResult& test = all[place];
      bool is_picked = request_.only.empty();
      for (const std::string& pattern : request_.only) {
        // The rows and frames of an input with an error are not known.
        if (!name_matches(pattern, test.name) && !(test.error && is_for_part_of(pattern, test.name))) continue;
        is_picked = true;
        idle.erase(pattern);
      }
      if (is_picked) picked.push_back(place);
    }
    if (idle.empty() || all.empty()) return picked;
    const std::string_view pattern = *idle.begin();
    std::vector<std::string_view> names;
    names.reserve(all.size());
    for (const TestResult& test : all) names.emplace_back(test.name);
    const bool has_parts =
        std::ranges::any_of(names, [&](std::string_view name) { return is_for_part_of(pattern_for(name), pattern); });
    throw bad_input("--only: no test's name matches {}{}", in_quotes(pattern),
                    has_parts ? fmt::format("; for all that start so, write {}", in_quotes(fmt::format("{}*", pattern)))
                              : spelling_hint(pattern, names));
  }

  /// Moves this shard's share of the picked tests to the results, and returns those that the suite has, which are
  /// first.
  std::vector<const Test*> choose_tests(std::vector<TestResult> all, Results& results) {
    const std::vector<std::size_t> picked = pick(all);
    const jobs::Shard& shard = request_.shard;
    for (const TestResult& test : all) {
      if (shard.count > 1 || picked.size() < all.size()) results.files_read.insert({test.input, test.golden});
    }
    std::set<std::int64_t> subjects;
    std::vector<const Test*> tests;
    for (std::int64_t turn = 0; const std::size_t place : picked) {
      const Test* const test = place < suite_.tests().size() ? &suite_.tests()[place] : nullptr;
      if (test != nullptr) subjects.insert(test->subject);
      if (turn++ % shard.count != shard.index) continue;
      results.tests.push_back(std::move(all[place]));
      if (test != nullptr) tests.push_back(test);
    }
    for (const auto& [subject, warnings] : suite_.warnings()) {
      if (subjects.contains(subject)) findings_.warn(subject, warnings);
    }
    if (results.tests.empty() && !picked.empty()) {
      findings_.warn_of_run(
          {{.message = fmt::format("this shard is empty: the suite has {}", counted(picked.size(), "test"))}});
    }
    return tests;
  }

  /// A fault of the machine would meet every test, so it ends the run, and the tests that are left are not reported.
  bool examine_all(const std::vector<const Test*>& tests, const jobs::WriteGuard& guard, Results& results,
                   const jobs::Progress& progress) {
    Examiner examiner(request_, suite_, baseline_ ? &*baseline_ : nullptr, guard, findings_, workers_.max());
    std::int64_t done = 0;
    const auto failure = workers_.run(std::ssize(tests), [&](jobs::FrameWorker& worker, std::int64_t index) {
      const auto place = static_cast<std::size_t>(index);
      if (!tests[place]->error) examine(examiner, *tests[place], worker, results.tests[place]);
      const std::lock_guard lock(mutex_);
      if (progress) progress(++done, std::ssize(tests));
    });
    // Only now, as this also deletes a folder that it empties, into which another worker might be writing.
    for (std::size_t place = 0; place < tests.size(); ++place) {
      const LeftGolden* const former = former_of(*tests[place]);
      if (former != nullptr && former->may_be_moved && results.tests[place].status == Status::updated)
        guard.remove(former->file, former->folder);
    }

    if (!failure) return true;
    results.tests.erase(results.tests.begin() + failure->index, results.tests.begin() + std::ssize(tests));
    results.errors.push_back(failure->error);
    return false;
  }

  const LeftGolden* former_of(const Test& test) const {
    return renames_.contains(&test) ? &renames_.at(&test) : nullptr;
  }

  void examine(Examiner& examiner, const Test& test, jobs::FrameWorker& worker, TestResult& result) {
    const jobs::Input& input = suite_.input_of(test);
    try {
      if (baseline_) return examiner.compare_with_revision(test, worker, result);
      examiner.compare_with_golden(test, former_of(test), worker, result);
      if (is_trouble(result)) result.accept = command_to_accept(test, input, result, request_);
    } catch (const Error& error) {
      if (error.fault() == Fault::machine) throw;
      result.status = Status::error;
      result.error = error.at(input.place());
    }
  }

  /// Goldens cannot be matched with a test that does not load.
  bool may_hide_rename(const Results& results) const {
    const auto is_unknown = [](const Test& test) {
      std::error_code absent;
      return test.error && !fs::exists(test.golden, absent) &&
             !fs::is_directory(fs::path(test.golden).replace_extension(), absent);
    };
    const auto is_unopened = [](const TestResult& test) { return test.error && test.golden.empty(); };
    return std::ranges::any_of(suite_.tests(), is_unknown) || std::ranges::any_of(results.tests, is_unopened);
  }

  void settle_orphans(Results& results) const {
    if (suite_.tests().empty() && results.tests.empty()) return;
    Orphans orphans = find_orphans(request_, suite_, loader_);
    std::set<fs::path> claimed;
    for (const auto& rename : renames_) claimed.insert(settled(rename.second.file));
    std::erase_if(orphans.goldens, [&](const auto& orphan) { return claimed.contains(settled(orphan.first)); });
    std::erase_if(orphans.strays, [&](const fs::path& stray) { return claimed.contains(settled(stray)); });
    for (const auto& [folder, count] : orphans.untested_rows) {
      results.warnings.push_back({{.file = folder.string()},
                                  fmt::format("{} of rows went untested, as the run has no table; give it with --data, "
                                              "or name it in the scene's \"test\"",
                                              counted(count, "golden"))});
    }
    if (request_.prunes && (orphans.goldens.empty() || !may_hide_rename(results))) return prune(orphans, results);
    if (request_.prunes) {
      results.warnings.push_back(
          {.message = "--prune deletes nothing while a test with no golden has an error, as it may have been renamed"});
    }
    for (const auto& orphan : orphans.goldens) results.orphans.push_back(orphan.first);
    results.strays = orphans.strays;
  }

  const TestRequest& request_;
  Suite& suite_;
  jobs::Loader& loader_;
  jobs::Workers& workers_;
  jobs::Findings findings_;
  std::optional<Baseline> baseline_;
  std::map<const Test*, LeftGolden> renames_;
  std::mutex mutex_;  ///< Guards the progress.
};

}  // namespace

Results run_tests(const TestRequest& request, jobs::Loader& loader, jobs::Workers& workers,
                  const jobs::Progress& progress) {
  Results results{.part = {request.shard.index, request.shard.count}};
  try {
    jobs::FoundInputs found = find_test_inputs(request, loader, workers);
    if (request.against) set_absent_inputs_aside(found);
    results.warnings = std::move(found.warnings);
    results.passed_over = std::move(found.passed_over);
    if (!std::ranges::all_of(found.inputs, &jobs::Input::is_still)) workers.warm_up();
    Suite suite(request, found, loader);
    add_failures(std::move(found.failures), loader.library().root(), results);
    TestRun(request, suite, loader, workers).run(results, progress);
    if (suite.tests().empty() && results.tests.empty() && results.errors.empty())
      throw bad_input("no tests were found");
  } catch (...) {
    results.errors.push_back(jobs::current_error());
  }
  return results;
}

}  // namespace offstage::golden

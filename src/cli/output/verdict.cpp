#include "cli/output/verdict.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/io/files.hpp"
#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/output/report_path.hpp"
#include "cli/session.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"
#include "jobs/failure.hpp"
#include "jobs/plan/write_guard.hpp"
#include "jobs/run/cores.hpp"

namespace offstage::cli {
namespace {

namespace fs = std::filesystem;

/// All the frames of a broken scene have the same problems, and so have all the rows of a broken template.
Error without_repeats(const Error& error) {
  constexpr std::size_t max_rows = 20;
  struct Repeats {
    std::size_t count = 0;
    std::size_t last_told = 0;
  };
  std::set<std::string> seen;
  std::map<std::pair<std::string, std::string>, Repeats> by_rows;
  std::vector<Diagnostic> diagnostics;
  for (const Diagnostic& diagnostic : error.diagnostics()) {
    if (!seen.insert(diagnostic.text()).second) continue;
    if (const Place& place = diagnostic.place; place.line > 0 && place.column == 0 && place.pointer.empty()) {
      Repeats& repeats = by_rows[{place.file, diagnostic.message}];
      if (++repeats.count > max_rows) continue;
      repeats.last_told = diagnostics.size();
    }
    diagnostics.push_back(diagnostic);
  }
  for (const auto& [problem, repeats] : by_rows) {
    if (repeats.count <= max_rows) continue;
    diagnostics[repeats.last_told].message += " (and in " + counted(repeats.count - max_rows, "more row") + ")";
  }
  return {error.fault(), std::move(diagnostics)};
}

}  // namespace

std::vector<Flag> report_flags() {
  return {
      {"--report", "FILE",
       "A page with the pictures in it (.html) or beside it (DIR/), or a summary for a pull request (.md). Repeats",
       Times::repeated},
      {"--junit", "FILE", "The results as JUnit XML"},
      {"--failures", "DIR",
       "The results, and the expected, actual and difference pictures of each failure, in place of the last run's"}};
}

Verdict::Verdict(const Arguments& arguments, golden::Tested tested) : is_strict_(arguments.has("--strict")) {
  for (const std::string& name : arguments.all("--report")) {
    const std::string ending = ending_of(name);
    if (name.ends_with('/')) {
      if (std::error_code absent; fs::exists(fs::path(name).parent_path(), absent) && !fs::is_directory(name, absent))
        throw bad_value("--report", name, "expected a folder");
      jobs::refuse_links(name);
      add_report("--report", {Report::Kind::html_folder, fs::path(name) / golden::HtmlReport::index_name}, arguments);
    } else if (ending == ".html" || ending == ".md") {
      add_report("--report", {ending == ".md" ? Report::Kind::markdown : Report::Kind::html, name}, arguments);
    } else {
      throw bad_value("--report", name, "the name must end in .html or .md, or in / for a folder");
    }
    if (reports_.back().kind != Report::Kind::markdown)
      page_.emplace(tested, read_jobs(arguments).value_or(jobs::allowed_cores()));
  }
  if (const auto name = arguments.text("--junit")) add_report("--junit", {Report::Kind::junit, *name}, arguments);
  if (const auto name = arguments.text("--failures")) {
    std::error_code absent;
    if (name->empty() || (fs::exists(*name, absent) && !fs::is_directory(*name, absent))) {
      throw bad_value("--failures", *name, "expected a folder");
    }
    jobs::refuse_links(*name);
    const auto is_results = [&](const fs::path& path) {
      return settled(path) == settled(fs::path(*name) / golden::ResultsFile::name);
    };
    if (std::ranges::any_of(reports_, is_results, &Report::path))
      throw bad_value("--failures", *name, "a report has the name of its results");
    failures_.emplace(*name);
  }
}

void Verdict::add_report(std::string_view flag, Report report, const Arguments& arguments) {
  const auto is_it = [&](const fs::path& other) { return settled(report.path) == settled(other); };
  if (std::ranges::any_of(reports_, is_it, &Report::path))
    throw bad_value(flag, report.path.string(), "another report has that name");
  check_report_path(flag, report.path, arguments);
  reports_.push_back(std::move(report));
}

golden::EvidenceSink Verdict::evidence_sink() {
  if (!failures_ && !page_) return {};
  return [this](const golden::TestResult& test, const golden::Evidence& evidence) {
    try {
      if (page_) page_->add(test, evidence);
      if (failures_) failures_->add(test.name, evidence);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!sink_error_) sink_error_ = jobs::current_error();
    }
  };
}

void Verdict::write(const Report& report, const golden::Results& results) {
  if (report.kind == Report::Kind::html_folder) return page_->write_folder(report.path.parent_path(), results);
  if (report.kind == Report::Kind::html) {
    tests_left_out_ = page_->write_page(report.path, results);
    return;
  }
  const bool is_junit = report.kind == Report::Kind::junit;
  write_file(report.path, as_bytes(is_junit ? golden::junit_report(results) : golden::markdown_report(results)));
}

void Verdict::deliver(golden::Results results, Session& session) {
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      results.errors.push_back(jobs::current_error());
    }
  };
  if (is_strict_ && !results.warnings.empty())
    results.errors.emplace_back(Fault::input, std::exchange(results.warnings, {}));
  if (sink_error_) results.errors.push_back(*sink_error_);
  if (failures_) attempt([&] { failures_->remove_stale(results); });
  if (failures_) attempt([&] { failures_->write_results(results); });
  for (const Report& report : reports_) attempt([&] { write(report, results); });

  Reply& reply = session.reply();
  reply.warnings.insert(reply.warnings.end(), results.warnings.begin(), results.warnings.end());
  if (tests_left_out_ > 0) {
    reply.warnings.push_back(
        {.message = fmt::format("the HTML report leaves out the pictures of {}, to stay within "
                                "its limit of {} MiB; --report DIR/ leaves none out",
                                counted(tests_left_out_, "test"), golden::PageBudget{}.in_all >> 20U)});
  }
  if (reply.as_json) {
    reply.report = golden::json_report(results);
    reply.list_unused(results.passed_over, results.files_used());
  } else {
    reply.text = golden::terminal_report(results);
  }
  if (std::ranges::any_of(results.tests, golden::is_trouble) || results.has_failing_orphans())
    reply.status = std::max(reply.status, 1);

  std::vector<Error> errors = std::move(results.errors);
  for (const golden::TestResult& test : results.tests) {
    if (test.error) errors.push_back(*test.error);
  }
  if (!errors.empty()) throw without_repeats(jobs::joined(errors));
}

}  // namespace offstage::cli

#include "cli/output/verdict.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/spelling.hpp"
#include "cli/session.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"
#include "image/codec/thumbnail.hpp"
#include "jobs/failure.hpp"
#include "jobs/plan/write_guard.hpp"

namespace offstage::cli {
namespace {

namespace fs = std::filesystem;

/// Whether a report may replace what is there: nothing, a stream, an empty file or an earlier report.
bool gives_way_to_report(const fs::path& file) {
  std::error_code absent;
  if (is_device_name(file) || !fs::is_regular_file(file, absent) || fs::is_empty(file, absent)) return true;
  const Bytes head = read_head(file);
  const std::string_view text = as_text(head);
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (text.starts_with("<?xml")) return has(R"(<testsuites name="offstage")");
  if (!text.starts_with("<!doctype html>"))
    return text.starts_with("## ") && golden::is_markdown_report(as_text(read_file(file)));
  constexpr std::string_view opening = "<title>";
  constexpr std::string_view closing = " · offstage</title>";
  if (!has(opening) || !has(closing)) return false;
  const std::size_t start = text.find(opening) + opening.size();
  return golden::is_summary(text.substr(start, text.find(closing) - start));
}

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
  return {{"--report", "FILE", "A page with the pictures (.html), or a summary for a pull request (.md). Repeats",
           Times::repeated},
          {"--junit", "FILE", "The results as JUnit XML"},
          {"--failures", "DIR",
           "The expected, actual and difference pictures of each failure, in place of the last run's"}};
}

Verdict::Verdict(const Arguments& arguments) : is_strict_(arguments.has("--strict")) {
  for (const std::string& name : arguments.all("--report")) {
    const std::string ending = ending_of(name);
    if (ending != ".html" && ending != ".md") throw bad_value("--report", name, "the name must end in .html or .md");
    add_report("--report", {ending == ".md" ? Report::Kind::markdown : Report::Kind::html, name}, arguments);
    if (ending == ".html") page_.emplace();
  }
  if (const auto name = arguments.text("--junit")) add_report("--junit", {Report::Kind::junit, *name}, arguments);
  if (const auto name = arguments.text("--failures")) {
    std::error_code absent;
    if (name->empty() || (fs::exists(*name, absent) && !fs::is_directory(*name, absent))) {
      throw bad_value("--failures", *name, "expected a folder");
    }
    jobs::refuse_links(*name);
    failures_.emplace(*name);
  }
}

void Verdict::add_report(std::string_view flag, Report report, const Arguments& arguments) {
  const auto refusal = [&](std::string_view cause) { return bad_value(flag, report.path.string(), cause); };
  const auto is_it = [&](const fs::path& other) { return settled(report.path) == settled(other); };
  std::error_code absent;
  if (!report.path.has_filename() || fs::is_directory(report.path, absent)) throw refusal("expected a file's name");
  if (image::is_picture_name(report.path)) throw refusal("that is a picture's name, and a report is not a picture");
  if (report.path == "-") throw refusal("expected a file's name; standard output has the results");
  if (std::ranges::any_of(reports_, is_it, &Report::path)) throw refusal("another report has that name");
  for (const auto& inputs : {arguments.operands(), arguments.all("--data"), arguments.all("--vars")}) {
    if (std::ranges::any_of(inputs, is_it)) throw refusal("a report cannot overwrite an input");
  }
  jobs::refuse_links(report.path);
  if (!gives_way_to_report(report.path)) {
    throw refusal("a report replaces only an empty file or an earlier report, and this is neither");
  }
  reports_.push_back(std::move(report));
}

golden::EvidenceSink Verdict::evidence_sink() {
  if (!failures_ && !page_) return {};
  return [this](const golden::TestResult& test, golden::Evidence evidence) {
    try {
      if (failures_) failures_->add(test.name, evidence);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!sink_error_) sink_error_ = jobs::current_error();
    }
    if (page_) page_->add(test.name, std::move(evidence));
  };
}

void Verdict::write(const Report& report, const golden::Results& results) const {
  if (report.kind == Report::Kind::html) return page_->write(report.path, results);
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
  for (const Report& report : reports_) attempt([&] { write(report, results); });

  Reply& reply = session.reply();
  reply.warnings.insert(reply.warnings.end(), results.warnings.begin(), results.warnings.end());
  if (page_ && page_->tests_left_out() > 0) {
    reply.warnings.push_back(
        {.message = fmt::format("the HTML report leaves out the pictures of {}, to stay within "
                                "its limit of {} MiB; --failures writes them all",
                                counted(page_->tests_left_out(), "test"), golden::HtmlReport::usual_budget >> 20U)});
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

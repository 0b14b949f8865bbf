#include <filesystem>
#include <utility>

#include "base/io/missing_file.hpp"
#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/args/tolerance_flags.hpp"
#include "cli/output/pair_report.hpp"
#include "cli/output/verdict.hpp"
#include "cli/session.hpp"
#include "golden/diff/folders.hpp"
#include "golden/diff/picture_pair.hpp"
#include "golden/diff/update.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"
#include "jobs/plan/write_guard.hpp"
#include "jobs/run/cores.hpp"

namespace offstage::cli {
namespace {

namespace fs = std::filesystem;

bool are_folders(const std::vector<std::string>& operands, bool updates) {
  if (operands.size() != 2) {
    throw bad_input("diff takes two pictures or two folders, not {}; see \"offstage diff --help\"", operands.size());
  }
  std::error_code error;
  const bool first_is_folder = fs::is_directory(operands[0], error);
  if (first_is_folder == fs::is_directory(operands[1], error)) return first_is_folder;
  if (updates && !fs::exists(operands[0], error)) return true;
  const Place other{.file = operands[first_is_folder ? 1 : 0]};
  if (!fs::exists(fs::status(other.file, error))) throw cannot_read(other.file, error.value());
  throw bad_input("this is a file, but {} is a folder; diff takes two pictures or two folders",
                  in_quotes(operands[first_is_folder ? 0 : 1]))
      .at(other);
}

/// One pair needs no list of tests, and no count of them.
void reply_about_pair(const golden::TestResult& test, Reply& reply) {
  reply.text.clear();
  reply.report = pair_report(test);
  if (test.error) return;
  if (!test.comparison) {
    reply.text = fmt::format("{}{}{}\n", golden::label_of(test), test.note.empty() ? "" : ": ", test.note);
    return;
  }
  reply.text = fmt::format("{}: {}\n", golden::name_of(test.status), image::describe(*test.comparison));
  for (const std::string& reason : golden::reasons_of(test)) reply.text += reason + '\n';
}

/// What follows comparing, for two pictures and for two folders.
void conclude(golden::Results& results, const Arguments& arguments, const golden::DiffOptions& options) {
  note_mask(arguments, options.tolerance, results);
  const bool has_failed = arguments.has("--strict") && !results.warnings.empty();
  if (arguments.has("--update") && !has_failed)
    golden::update_expected(results, arguments.operands()[0], arguments.operands()[1], options.reading);
}

void diff_pictures(const Arguments& arguments, const golden::DiffOptions& options, Verdict& verdict, Session& session) {
  const fs::path actual = arguments.operands()[1];
  const golden::PicturePair pair{actual.filename().string(), arguments.operands()[0], actual};
  const auto difference = golden::difference_file(pair, arguments.text("--output").value_or(""));
  if (difference && arguments.has("--mask"))
    jobs::WriteGuard({arguments.all("--mask").back()}).admit_picture(difference->path);
  if (arguments.has("--update") && ending_of(pair.expected) != ending_of(actual))
    throw bad_input("--update copies a file's bytes, so the two names must have the same ending");
  const golden::PairResult result = golden::compare_pair(pair, options, difference);
  golden::Results results{.tests = {result.test}, .warnings = result.warnings};
  conclude(results, arguments, options);
  try {
    verdict.deliver(results, session);
  } catch (const Error&) {
    reply_about_pair(results.tests.front(), session.reply());
    throw;
  }
  reply_about_pair(results.tests.front(), session.reply());
}

void run_diff(const Arguments& arguments, Session& session) {
  const assets::Options reading = read_asset_options(arguments);
  for (const std::string& operand : arguments.operands()) reading.root.require(operand);
  const bool has_folders = are_folders(arguments.operands(), arguments.has("--update"));
  if (arguments.text("--output") == "") throw bad_value("--output", "", "expected a name");
  const int workers = read_jobs(arguments).value_or(jobs::allowed_cores());
  Verdict verdict(arguments, golden::Tested::pairs);
  const golden::DiffOptions options{.tolerance = read_tolerance(arguments),
                                    .reading = reading,
                                    .evidence_sink = arguments.has("--update") ? nullptr : verdict.evidence_sink(),
                                    .uses_two_threads = !has_folders && workers > 1};
  if (!has_folders) return diff_pictures(arguments, options, verdict, session);

  const golden::FolderDiff folders{arguments.operands()[0],
                                   arguments.operands()[1],
                                   arguments.text("--output"),
                                   workers,
                                   reading.root,
                                   read_skipped(arguments),
                                   arguments.text("--mask").value_or("")};
  if (const auto failures = arguments.text("--failures")) golden::refuse_output_within(folders, *failures);
  for (const std::string& report : arguments.all("--report")) {
    if (report.ends_with('/')) golden::refuse_output_within(folders, report);
  }
  golden::Results results = golden::compare_folders(folders, options);
  conclude(results, arguments, options);
  verdict.deliver(std::move(results), session);
}

}  // namespace

Command diff_command() {
  const Flag output{.name = "--output",
                    .value = "DIFF",
                    .help = "The difference picture, or for two folders a folder with one for each pair that fails",
                    .short_name = "-o"};
  const Flag update{"--update", "", "Copy B's pictures that fail or are new into A. Nothing is deleted"};
  const Flag workers{"--jobs", "N", "Pairs compared at once. Default: the cores allowed"};
  return {
      .name = "diff",
      .summary = "Compare two pictures, or two folders of them, exactly or within a tolerance",
      .operands = {"A B", false, 2},
      .flags = flags_of(
          {{output, update}, tolerance_flags(), report_flags(), {workers, skip_flag(), strict_flag()}, access_flags()}),
      .examples = {{"Two pictures, with a picture of what changed",
                    "offstage diff scenes/golden/water.png scenes/golden/water.png -o changes.png"},
                   {"Two folders, judged as Playwright would, with a summary",
                    "offstage diff scenes/golden scenes/golden --preset playwright --report summary.md"}},
      .run = run_diff};
}

}  // namespace offstage::cli

#include <filesystem>
#include <utility>

#include "api/access.hpp"
#include "base/missing_file.hpp"
#include "base/spelling.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/args/tolerance_flags.hpp"
#include "cli/output/verdict.hpp"
#include "cli/session.hpp"
#include "golden/diff/folders.hpp"
#include "golden/diff/picture_pair.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"
#include "jobs/run/cores.hpp"

namespace offstage::cli {
namespace {

namespace fs = std::filesystem;

bool are_folders(const std::vector<std::string>& operands) {
  if (operands.size() != 2) {
    throw bad_input("diff takes two pictures or two folders, not {}; see \"offstage diff --help\"", operands.size());
  }
  std::error_code error;
  const bool first_is_folder = fs::is_directory(operands[0], error);
  if (first_is_folder == fs::is_directory(operands[1], error)) return first_is_folder;
  const Place other{.file = operands[first_is_folder ? 1 : 0]};
  if (!fs::exists(fs::status(other.file, error))) throw cannot_read(other.file, error.value());
  throw bad_input("this is a file, but {} is a folder; diff takes two pictures or two folders",
                  in_quotes(operands[first_is_folder ? 0 : 1]))
      .at(other);
}

/// Empty if none is wanted. A bad name is bad usage, which no report is written for.
fs::path read_difference_path(const Arguments& arguments, const golden::PicturePair& pair) {
  const auto file = golden::difference_file(pair, arguments.text("--output").value_or(""));
  return file ? file->path : fs::path();
}

/// A pair that cannot be compared is still a test in the reports.
golden::PairResult judge(const golden::PicturePair& pair, const Comparer& comparer, const fs::path& difference) {
  try {
    return api::Access::inside(comparer.compare_files(pair.expected, pair.actual, difference));
  } catch (const Error& error) {
    golden::PairResult result{{.name = pair.name, .input = pair.actual, .golden = pair.expected}};
    result.test.status = golden::Status::error;
    result.test.error = error;
    return result;
  }
}

/// One pair needs no list of tests, and no count of them.
void reply_about_pair(const golden::TestResult& test, Reply& reply) {
  reply.text.clear();
  reply.report = spec::Value::object({{"passed", test.status == golden::Status::passed}});
  if (test.error || !test.comparison) return;
  const image::Comparison& comparison = *test.comparison;
  const auto size_json = [](PixelSize size) { return spec::Value::array({size.width, size.height}); };
  reply.text = fmt::format("{}: {}\n", golden::name_of(test.status), image::describe(comparison));
  if (!test.note.empty()) reply.text += test.note + '\n';
  reply.report.set("different_pixels", comparison.different_pixels);
  reply.report.set("allowed_pixels", comparison.allowed_pixels);
  reply.report.set("max_delta", comparison.max_delta);
  reply.report.set("bounds", comparison.bounds.empty() ? spec::Value() : golden::json_of(comparison.bounds));
  reply.report.set("expected_size", size_json(comparison.expected_size));
  reply.report.set("actual_size", size_json(comparison.actual_size));
}

void diff_pictures(const Arguments& arguments, const golden::DiffOptions& options, Verdict& verdict, Session& session) {
  const fs::path actual = arguments.operands()[1];
  const golden::PicturePair pair{actual.filename().string(), arguments.operands()[0], actual};
  const golden::PairResult result = judge(pair, api::Access::handle(options), read_difference_path(arguments, pair));
  try {
    verdict.deliver({.tests = {result.test}, .warnings = result.warnings}, session);
  } catch (const Error&) {
    reply_about_pair(result.test, session.reply());
    throw;
  }
  reply_about_pair(result.test, session.reply());
}

void run_diff(const Arguments& arguments, Session& session) {
  const assets::Options reading = read_asset_options(arguments);
  for (const std::string& operand : arguments.operands()) reading.root.require(operand);
  const bool has_folders = are_folders(arguments.operands());
  if (arguments.text("--output") == "") throw bad_value("--output", "", "expected a name");
  const int workers = read_jobs(arguments).value_or(jobs::allowed_cores());
  Verdict verdict(arguments);
  const golden::DiffOptions options{.tolerance = read_tolerance(arguments),
                                    .decoding = {.ccz_key = reading.ccz_key},
                                    .evidence_sink = verdict.evidence_sink(),
                                    .uses_two_threads = !has_folders && workers > 1};
  if (!has_folders) return diff_pictures(arguments, options, verdict, session);

  const golden::FolderDiff folders{
      arguments.operands()[0], arguments.operands()[1], arguments.text("--output"), workers, reading.root,
      read_skipped(arguments)};
  if (const auto failures = arguments.text("--failures")) golden::refuse_output_within(folders, *failures);
  verdict.deliver(golden::compare_folders(folders, options), session);
}

}  // namespace

Command diff_command() {
  const Flag output{.name = "--output",
                    .value = "DIFF",
                    .help = "The difference picture, or for two folders a folder with one for each pair that fails",
                    .short_name = "-o"};
  const Flag workers{"--jobs", "N", "Pairs compared at once. Default: the cores allowed"};
  return {.name = "diff",
          .summary = "Compare two pictures, or two folders of them, exactly or within a tolerance",
          .operands = {"A B", false, 2},
          .flags = flags_of(
              {{output}, tolerance_flags(), report_flags(), {workers, skip_flag(), strict_flag()}, access_flags()}),
          .examples = {{"Two pictures, with a picture of what changed",
                        "offstage diff scenes/golden/water.png scenes/golden/water.png -o changes.png"},
                       {"Two folders, judged as Playwright would, with a summary",
                        "offstage diff scenes/golden scenes/golden --preset playwright --report summary.md"}},
          .run = run_diff};
}

}  // namespace offstage::cli

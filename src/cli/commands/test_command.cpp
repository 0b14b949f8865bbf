#include <filesystem>

#include "cli/args/shared_flags.hpp"
#include "cli/args/tolerance_flags.hpp"
#include "cli/commands/batch_run.hpp"
#include "cli/output/progress_bar.hpp"
#include "cli/output/verdict.hpp"
#include "golden/test_run.hpp"

namespace offstage::cli {
namespace {

golden::Update read_update(const Arguments& arguments) {
  if (!arguments.has("--update")) return {};
  const std::string which = arguments.all("--update").back();
  return {.changed = which != "missing", .missing = which != "changed", .passing = which == "all"};
}

void check_operands(const Arguments& arguments, const ReadRoot& root) {
  for (const std::string& operand : arguments.operands()) {
    std::error_code absent;
    if (operand == "-" || (root.holds(operand) && std::filesystem::is_other(operand, absent))) {
      throw bad_input("a test's input must be a file or a folder, which gives its goldens their place")
          .at({.file = operand});
    }
    const bool is_choice = operand == "changed" || operand == "missing" || operand == "all";
    if (is_choice && arguments.has("--update") && !std::filesystem::exists(operand, absent)) {
      throw bad_input(R"(there is no input "{0}"; did you mean --update={0}?)", operand);
    }
  }
}

std::filesystem::path read_golden_folder(const Arguments& arguments, const ReadRoot& root) {
  const std::optional<std::string> folder = arguments.text("--golden");
  if (!folder) return {};
  if (!folder->empty()) root.require(*folder);
  std::error_code absent;
  if (folder->empty() ||
      (std::filesystem::exists(*folder, absent) && !std::filesystem::is_directory(*folder, absent))) {
    throw bad_value("--golden", *folder, "expected a folder");
  }
  return *folder;
}

/// A key is a secret and reports are shared, so a word stands for it.
std::vector<std::string> flags_to_repeat(const Arguments& arguments) {
  std::vector<std::string> words;
  for (const Flag& flag : flags_of({tolerance_flags(),
                                    moment_flags(),
                                    view_flags(),
                                    renderer_flags(),
                                    {frames_flag(),
                                     {"--compression"},
                                     {"--missing-glyphs"},
                                     {"--root"},
                                     {"--ccz-key"},
                                     {"--key"},
                                     skip_flag()}})) {
    for (const std::string& value : arguments.all(flag.name)) {
      if (value.starts_with('-')) {
        words.push_back(fmt::format("{}={}", flag.name, value));
      } else {
        words.insert(words.end(), {std::string(flag.name), flag.name == "--ccz-key" ? "HEX" : value});
      }
    }
  }
  return words;
}

/// Installed packages are not the project's to test.
jobs::SkipList read_untested(const Arguments& arguments) {
  std::vector<std::string> patterns = arguments.all("--skip");
  patterns.emplace_back("node_modules");
  return jobs::SkipList(patterns);
}

void run_test(const Arguments& arguments, Session& session) {
  for (const std::string_view of_goldens : {"--update", "--prune", "--golden"})
    arguments.allow_one_of({"--against", of_goldens});
  const ReadRoot& root = session.loader(arguments).library().root();
  check_operands(arguments, root);
  Verdict verdict(arguments);
  const golden::TestRequest request{.inputs = {arguments.operands().begin(), arguments.operands().end()},
                                    .variables = read_variables(arguments),
                                    .keys = arguments.all("--key"),
                                    .only = arguments.all("--only"),
                                    .against = arguments.text("--against"),
                                    .goldens = read_golden_folder(arguments, root),
                                    .tolerance = read_tolerance(arguments),
                                    .frames = read_frames(arguments),
                                    .view = read_view(arguments),
                                    .update = read_update(arguments),
                                    .compression = read_encoding(arguments).compression,
                                    .prunes = arguments.has("--prune"),
                                    .shard = read_shard(arguments),
                                    .is_strict = arguments.has("--strict"),
                                    .skipped = read_untested(arguments),
                                    .flags = flags_to_repeat(arguments),
                                    .evidence_sink = verdict.evidence_sink()};
  ProgressBar bar;
  const auto show = [&](std::int64_t done, std::int64_t total) { bar.update(done, total); };
  jobs::Workers& workers = session.workers(arguments);
  golden::Results results = golden::run_tests(request, session.loader(arguments), workers, show);
  note_mask(arguments, request.tolerance, results);
  verdict.deliver(std::move(results), session);
}

}  // namespace

Command test_command() {
  const std::vector<Flag> own{
      {"--against", "REV", "Use no goldens: draw the same inputs from this git revision, and compare with those"},
      {.name = "--update",
       .help = "Write the goldens that are changed or missing. --update=changed and --update=missing write only "
               "those, and --update=all writes every one",
       .choices = {"changed", "missing", "all"}},
      {"--prune", "", "Delete the goldens whose input is gone or no longer makes them. Otherwise they fail the run"},
      {"--golden", "DIR", "Where the goldens lie, with the inputs' sub-folders. Default: golden/ beside each input"},
      {"--key", "COLUMN", "The column that names each row's golden, in place of the row's number. Repeats",
       Times::repeated},
      {"--only", "GLOB", "Run only the tests whose names match, such as 'card/*'. Repeats", Times::repeated},
      {"--shard", "I/N", "Run only the I-th, from 1, of N equal parts"},
      {.name = "--compression",
       .value = "EFFORT",
       .help = "For the goldens that are written: fast (default), or small, which is much slower",
       .choices = {"fast", "small"}},
      {"--keep-going", "", "Changes nothing: a bad input never stops the other tests"},
      skip_flag(),
      jobs_flag(),
      stats_flag()};
  Flag frames = frames_flag();
  frames.help = "Frames from A up to but not including B. Default: those of each scene's \"test\" key, or frame 0";
  return {.name = "test",
          .summary = "Draw scenes, atlases, particle plists and folders of them, and compare them with their goldens",
          .operands = {"INPUT", true},
          .flags = flags_of({own,
                             moment_flags(),
                             {frames},
                             view_flags(),
                             tolerance_flags(),
                             report_flags(),
                             loading_flags(),
                             renderer_flags()}),
          .examples = {{"Make a scene's goldens", "offstage test scenes/hello.json --golden goldens --update"},
                       {"Hold it to them", "offstage test scenes/hello.json --golden goldens --junit results.xml"}},
          .report_lists = {"orphans", "tests", "passed_over"},
          .run = run_test};
}

}  // namespace offstage::cli

#include "cli/args/command.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/session.hpp"
#include "jobs/check.hpp"
#include "jobs/failure.hpp"

namespace offstage::cli {
namespace {

void run_check(const Arguments& arguments, Session& session) {
  const jobs::CheckRequest request{.inputs = {arguments.operands().begin(), arguments.operands().end()},
                                   .variables = read_variables(arguments),
                                   .frames = read_frames(arguments).value_or(jobs::UsualFrame{}),
                                   .view = read_view(arguments),
                                   .is_strict = arguments.has("--strict"),
                                   .skipped = read_skipped(arguments)};
  const jobs::CheckReport report =
      jobs::check_files(request, session.loader(arguments), session.workers(arguments, Workload::batch));
  session.reply().warnings = report.warnings;
  session.reply().list_unused(report.passed_over, report.files_read);
  if (!report.errors.empty()) throw jobs::joined(report.errors);
}

}  // namespace

Command check_command() {
  Flag frames = frames_flag();
  frames.help =
      "Frames from A up to but not including B. Default: frame 0, or half the longest life of a particle plist";
  return {.name = "check",
          .summary = "List every error in scenes, their tables' rows, atlases and particle plists, without drawing",
          .operands = {"INPUT", true},
          .flags = flags_of(
              {moment_flags(), {frames}, view_flags(), loading_flags(), {skip_flag(), jobs_flag()}, renderer_flags()}),
          .examples = {{"Errors in two scenes", "offstage check scenes/hello.json scenes/water.json"}},
          .report_lists = {"passed_over"},
          .run = run_check};
}

}  // namespace offstage::cli
